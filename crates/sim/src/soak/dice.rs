//! Seeded choices, written as lines of a scene.

use carom_base::random::Seed;

pub struct Dice {
    seed: Seed,
    throws: u64,
}

impl Dice {
    pub fn new(seed: i64) -> Dice {
        Dice {
            seed: Seed::new(seed),
            throws: 0,
        }
    }

    fn throw(&mut self) -> Seed {
        self.throws += 1;
        self.seed.nth(self.throws)
    }

    pub fn chance(&mut self, odds: f64) -> bool {
        self.throw().fraction() < odds
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        self.throw().pick(items)
    }

    /// A line that gives `key` one of `values`, or at these odds nothing.
    pub fn maybe(&mut self, odds: f64, key: &str, values: &[&str]) -> String {
        if self.chance(odds) {
            self.one(key, values)
        } else {
            String::new()
        }
    }

    pub fn one(&mut self, key: &str, values: &[&str]) -> String {
        format!("{key} = {}\n", self.pick(values))
    }
}
