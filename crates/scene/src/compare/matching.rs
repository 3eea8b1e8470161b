//! Which table of one version of a scene has become which of another.

use std::collections::{BTreeMap, VecDeque};

use crate::keys::text_of;
use crate::syntax::Node;

use super::written::written;

/// Tables that are left over are compared key by key only if there are no more pairs of them than this.
const MAX_COMPARISONS: usize = 10_000;

/// For each of `old`, its place in `new`; `None` if it is gone. Tables go together by name, or else if they are written alike, or
/// else by the keys that they share.
pub fn matches(old: &[Node], new: &[Node]) -> Vec<Option<usize>> {
    let mut places = vec![None; old.len()];
    let name = |table: &Node| text_of(table, "name").map(str::to_owned);
    match_equal(old, new, &mut places, name);
    match_equal(old, new, &mut places, |table| Some(written(table)));
    let left: Vec<usize> = (0..old.len())
        .filter(|&one| places[one].is_none())
        .collect();
    let free = unmatched(&places, new.len());
    let mut pairs: Vec<(usize, usize)> = left.iter().copied().zip(free.iter().copied()).collect();
    if left.len() != free.len() && left.len() * free.len() <= MAX_COMPARISONS {
        pairs = left
            .iter()
            .flat_map(|&one| free.iter().map(move |&other| (one, other)))
            .collect();
        pairs.sort_by_cached_key(|&(one, other)| {
            std::cmp::Reverse(shared_keys(&old[one], &new[other]))
        });
    }
    let mut is_taken = vec![false; new.len()];
    for (one, other) in pairs {
        if places[one].is_none() && !std::mem::replace(&mut is_taken[other], true) {
            places[one] = Some(other);
        }
    }
    places
}

/// The places, among `count`, that no table has been matched with.
pub fn unmatched(places: &[Option<usize>], count: usize) -> Vec<usize> {
    let mut is_free = vec![true; count];
    for &place in places.iter().flatten() {
        is_free[place] = false;
    }
    (0..count).filter(|&place| is_free[place]).collect()
}

fn match_equal(
    old: &[Node],
    new: &[Node],
    places: &mut [Option<usize>],
    identity: impl Fn(&Node) -> Option<String>,
) {
    let mut free: BTreeMap<String, VecDeque<usize>> = BTreeMap::new();
    for place in unmatched(places, new.len()) {
        if let Some(identity) = identity(&new[place]) {
            free.entry(identity).or_default().push_back(place);
        }
    }
    for (table, place) in old.iter().zip(places).filter(|(_, place)| place.is_none()) {
        *place = identity(table).and_then(|identity| free.get_mut(&identity)?.pop_front());
    }
}

/// How many keys have the same value in both.
fn shared_keys(one: &Node, other: &Node) -> usize {
    let entries = one.get_ref().as_table().into_iter().flatten();
    entries
        .filter(|(key, value)| {
            other.get_ref().get(key.get_ref()).map(written) == Some(written(value))
        })
        .count()
}
