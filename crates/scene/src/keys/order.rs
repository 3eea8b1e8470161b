//! Puts things after those that they need.

use std::collections::BTreeSet;

/// Each of `path` needs the next, and the last needs the first because of `cause`.
pub struct Cycle<T, Cause> {
    pub path: Vec<T>,
    pub cause: Cause,
}

/// A depth-first search, with its own stack since a chain may be long.
pub fn in_order<T: Copy + Ord, Cause>(
    all: impl Iterator<Item = T>,
    needs: impl Fn(T) -> Vec<(T, Cause)>,
) -> Result<Vec<T>, Cycle<T, Cause>> {
    let mut order = Vec::new();
    let mut begun = BTreeSet::new();
    let mut done = BTreeSet::new();
    for first in all {
        let mut stack = Vec::new();
        if begun.insert(first) {
            stack.push((first, needs(first)));
        }
        while let Some((current, left)) = stack.last_mut() {
            match left.pop() {
                None => {
                    done.insert(*current);
                    order.push(*current);
                    stack.pop();
                }
                Some((next, _)) if begun.insert(next) => stack.push((next, needs(next))),
                Some((next, _)) if done.contains(&next) => {}
                Some((next, cause)) => {
                    let path = stack
                        .iter()
                        .map(|entry| entry.0)
                        .skip_while(|&one| one != next)
                        .collect();
                    return Err(Cycle { path, cause });
                }
            }
        }
    }
    Ok(order)
}
