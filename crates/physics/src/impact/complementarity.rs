//! Finds the impulses λ ≥ 0 for which Aλ ≥ c, with equality wherever λ > 0.
//!
//! A is symmetric and positive semidefinite. The method is Lawson and Hanson's active set, which is direct, and so takes
//! no longer for a great ratio of masses.

/// A row that keeps less than this share of its diagonal beside the active rows only repeats them.
const DEPENDENT: f64 = 1e-12;
/// A row is met if it is out by less than this share of the greatest entry of c.
const TOLERANCE: f64 = 1e-12;

/// `matrix` is A, row by row, and `wanted` is c. A row that cannot be met, as in a pinch, gets no impulse.
pub fn solve(matrix: &[f64], wanted: &[f64]) -> Vec<f64> {
    let size = wanted.len();
    let tolerance = TOLERANCE * wanted.iter().fold(0.0, |most: f64, value| most.max(*value));
    let mut impulses = vec![0.0; size];
    let mut active = Cholesky {
        matrix,
        size,
        rows: Vec::new(),
        lower: Vec::new(),
    };
    let mut is_refused = vec![false; size];
    for _ in 0..4 * size {
        let shortfall = |row: usize| {
            let reached: f64 = active
                .rows
                .iter()
                .map(|&other| matrix[row * size + other] * impulses[other])
                .sum();
            (row, wanted[row] - reached)
        };
        let unused = (0..size).filter(|&row| impulses[row] == 0.0 && !is_refused[row]);
        let worst = unused.map(shortfall).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((row, _)) = worst.filter(|worst| worst.1 > tolerance) else {
            break;
        };
        if active.add(row) {
            while !move_toward_solution(&mut active, wanted, &mut impulses) {}
        }
        is_refused[row] = impulses[row] == 0.0;
    }
    impulses
}

/// Moves the impulses toward those that meet the active rows. If one falls to 0 on the way, its row is dropped, and
/// the result is false.
fn move_toward_solution(active: &mut Cholesky, wanted: &[f64], impulses: &mut [f64]) -> bool {
    let solution = active.solve(wanted);
    let negatives = active
        .rows
        .iter()
        .zip(&solution)
        .filter(|(_, target)| **target <= 0.0);
    let shares = negatives.map(|(&row, target)| {
        (
            row,
            impulses[row] / (impulses[row] - target).max(f64::MIN_POSITIVE),
        )
    });
    let first_zero = shares.min_by(|a, b| a.1.total_cmp(&b.1));
    let share = first_zero.map_or(1.0, |(_, share)| share);
    for (&row, target) in active.rows.iter().zip(solution) {
        impulses[row] += share * (target - impulses[row]);
    }
    let Some((dropped, _)) = first_zero else {
        return true;
    };
    impulses[dropped] = 0.0;
    active.lower.clear();
    for row in std::mem::take(&mut active.rows) {
        if impulses[row] <= 0.0 || !active.add(row) {
            impulses[row] = 0.0;
        }
    }
    false
}

/// L Lᵀ for some of the rows and columns of a matrix.
struct Cholesky<'a> {
    matrix: &'a [f64],
    size: usize,
    rows: Vec<usize>,
    /// The rows of L, each up to its diagonal.
    lower: Vec<f64>,
}

impl Cholesky<'_> {
    /// Solves L y = b in place.
    fn forward(&self, values: &mut [f64]) {
        for place in 0..values.len() {
            let row = &self.lower[place * (place + 1) / 2..];
            let known: f64 = row
                .iter()
                .zip(&values[..place])
                .map(|(entry, value)| entry * value)
                .sum();
            values[place] = (values[place] - known) / row[place];
        }
    }

    /// False if the row depends on those that are there.
    fn add(&mut self, row: usize) -> bool {
        let entries = &self.matrix[row * self.size..];
        let mut column: Vec<f64> = self.rows.iter().map(|&other| entries[other]).collect();
        self.forward(&mut column);
        let pivot = entries[row] - column.iter().map(|value| value * value).sum::<f64>();
        let is_independent = pivot > DEPENDENT * entries[row] && pivot > 0.0;
        if is_independent {
            self.lower.extend(column);
            self.lower.push(pivot.sqrt());
            self.rows.push(row);
        }
        is_independent
    }

    /// The solution for each of `rows`, in their order.
    fn solve(&self, wanted: &[f64]) -> Vec<f64> {
        let mut values: Vec<f64> = self.rows.iter().map(|&row| wanted[row]).collect();
        self.forward(&mut values);
        for place in (0..values.len()).rev() {
            let row = &self.lower[place * (place + 1) / 2..];
            let value = values[place] / row[place];
            values[place] = value;
            for (earlier, entry) in values[..place].iter_mut().zip(row) {
                *earlier -= entry * value;
            }
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use carom_base::random::Seed;

    use super::*;

    /// More rows than freedoms, so many repeat each other.
    #[test]
    fn every_row_is_met_and_only_a_closed_one_pushes() {
        for case in 0..300 {
            let draw = |part: usize| 2.0 * Seed::new(case).nth(part as u64).fraction() - 1.0;
            let (size, freedoms) = (1 + case as usize % 12, 1 + case as usize % 7);
            let dot = |row: usize, other: usize| {
                (0..freedoms)
                    .map(|k| draw(10 * row + k) * draw(10 * other + k))
                    .sum::<f64>()
            };
            let matrix: Vec<f64> = (0..size * size)
                .map(|at| dot(at / size, at % size))
                .collect();
            let wanted: Vec<f64> = (0..size).map(|row| dot(row, 99)).collect();
            let impulses = solve(&matrix, &wanted);
            for row in 0..size {
                let excess = (0..size)
                    .map(|other| dot(row, other) * impulses[other])
                    .sum::<f64>()
                    - wanted[row];
                assert!(
                    impulses[row] >= 0.0
                        && excess > -1e-7
                        && (impulses[row] == 0.0 || excess < 1e-7),
                    "case {case}"
                );
            }
        }
    }
}
