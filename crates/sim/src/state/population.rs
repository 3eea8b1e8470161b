//! The bodies that have been born, by slot.

use carom_model::{Body, History, VarRows};

#[derive(Clone)]
pub struct Member {
    pub id: usize,
    pub body: Body,
    is_alive: bool,
    wedging: Wedging,
    history: History,
}

/// A body in a jam is hit thousands of times a second, and looking for room at each hit would stall the run.
#[derive(Clone, Default)]
pub struct Wedging {
    /// Tries in a row at which it could not grow.
    failures: u8,
    next_try: f32,
}

impl Wedging {
    const MANY_FAILURES: u8 = 32;

    pub fn is_worth_trying(&self, time: f64) -> bool {
        self.failures < Self::MANY_FAILURES || time as f32 >= self.next_try
    }

    pub fn note(&mut self, has_grown: bool, next_try: f64) {
        self.failures = if has_grown {
            0
        } else {
            self.failures.saturating_add(1)
        };
        self.next_try = next_try as f32;
    }
}

/// Slots are in order of id. A removed body keeps its slot until [`Population::compact`].
#[derive(Clone)]
pub struct Population {
    members: Vec<Member>,
    pub vars: VarRows,
    next_id: usize,
    alive: usize,
}

impl Population {
    pub fn with_capacity(capacity: usize) -> Population {
        Population {
            members: Vec::with_capacity(capacity),
            vars: VarRows::default(),
            next_id: 0,
            alive: 0,
        }
    }

    /// Returns its slot.
    pub fn add(&mut self, body: Body, vars: &[f64], time: f64) -> usize {
        self.vars.push(vars);
        self.members.push(Member {
            id: self.next_id,
            body,
            is_alive: true,
            wedging: Wedging::default(),
            history: History::starting(time),
        });
        self.next_id += 1;
        self.alive += 1;
        self.members.len() - 1
    }

    /// The body must be alive.
    pub fn remove(&mut self, slot: usize) {
        self.members[slot].is_alive = false;
        self.alive -= 1;
    }

    pub fn id(&self, slot: usize) -> usize {
        self.members[slot].id
    }

    pub fn body(&self, slot: usize) -> &Body {
        &self.members[slot].body
    }

    pub fn body_mut(&mut self, slot: usize) -> &mut Body {
        &mut self.members[slot].body
    }

    pub fn wedging(&mut self, slot: usize) -> &mut Wedging {
        &mut self.members[slot].wedging
    }

    pub fn history(&self, slot: usize) -> &History {
        &self.members[slot].history
    }

    pub fn history_mut(&mut self, slot: usize) -> &mut History {
        &mut self.members[slot].history
    }

    /// The id of the next body to be born.
    pub fn next_id(&self) -> usize {
        self.next_id
    }

    pub fn is_alive(&self, slot: usize) -> bool {
        self.members[slot].is_alive
    }

    pub fn slots(&self) -> std::ops::Range<usize> {
        0..self.members.len()
    }

    /// The bodies that are alive, with their slots.
    pub fn living(&self) -> impl Iterator<Item = (usize, &Member)> {
        self.members
            .iter()
            .enumerate()
            .filter(|(_, member)| member.is_alive)
    }

    /// `None` if that body is gone.
    pub fn slot_of(&self, id: usize) -> Option<usize> {
        let slot = self
            .members
            .binary_search_by_key(&id, |member| member.id)
            .ok()?;
        self.is_alive(slot).then_some(slot)
    }

    /// Whether it is time to compact.
    pub fn has_many_dead(&self) -> bool {
        self.members.len() > 2 * self.alive + 256
    }

    /// Returns the old slots of those that are kept.
    pub fn compact(&mut self) -> Vec<usize> {
        let kept: Vec<usize> = self.living().map(|(slot, _)| slot).collect();
        self.vars = self.vars.selected(kept.iter().copied());
        self.members.retain(|member| member.is_alive);
        kept
    }
}
