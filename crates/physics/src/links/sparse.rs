//! Solves A x = b for a sparse symmetric positive definite A, as L D Lᵀ.
//!
//! Rows are eliminated in order of least degree, so a chain or a tree costs time in step with its length.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The most multiplications that one factoring may take.
pub const MAX_WORK: usize = 4_000_000;

#[derive(Clone)]
pub struct Sparse {
    /// Each row as it is eliminated, with the entries of its column.
    columns: Vec<(usize, Range<usize>)>,
    /// By entry: its row.
    rows: Vec<usize>,
    /// The entry that each product is taken from, in the order of [`Sparse::factor`].
    targets: Vec<u32>,
    /// The diagonal of A; after factoring, of D.
    pub diagonal: Vec<f64>,
    pub entries: Vec<f64>,
}

/// The entry of each pair of rows, the lower first.
pub type Places = BTreeMap<(usize, usize), usize>;

impl Sparse {
    /// `neighbours` has, for each row, the others that it shares an entry with. `None` if it is too dense.
    pub fn new(mut neighbours: Vec<BTreeSet<usize>>) -> Option<(Sparse, Places)> {
        let mut by_degree: BTreeSet<(usize, usize)> =
            neighbours.iter().map(BTreeSet::len).zip(0..).collect();
        let mut columns = Vec::new();
        let mut rows = Vec::new();
        let mut places = Places::new();
        let mut work = 0;
        while let Some((degree, pivot)) = by_degree.pop_first() {
            work += degree * degree / 2;
            if work > MAX_WORK {
                return None;
            }
            let below = std::mem::take(&mut neighbours[pivot]);
            columns.push((pivot, rows.len()..rows.len() + degree));
            for &row in &below {
                places.insert((row.min(pivot), row.max(pivot)), rows.len());
                rows.push(row);
                by_degree.remove(&(neighbours[row].len(), row));
                neighbours[row].remove(&pivot);
                neighbours[row].extend(below.iter().filter(|&&other| other != row));
                by_degree.insert((neighbours[row].len(), row));
            }
        }
        let mut targets = Vec::new();
        for (_, column) in &columns {
            for first in column.clone() {
                targets.extend(
                    (first + 1..column.end)
                        .map(|second| places[&(rows[first], rows[second])] as u32),
                );
            }
        }
        let diagonal = vec![0.0; neighbours.len()];
        let entries = vec![0.0; rows.len()];
        Some((
            Sparse {
                columns,
                rows,
                targets,
                diagonal,
                entries,
            },
            places,
        ))
    }

    pub fn factor(&mut self) {
        let mut targets = self.targets.iter();
        for (pivot, column) in &self.columns {
            for first in column.clone() {
                let ratio = self.entries[first] / self.diagonal[*pivot];
                self.diagonal[self.rows[first]] -= ratio * self.entries[first];
                for (second, &target) in (first + 1..column.end).zip(&mut targets) {
                    self.entries[target as usize] -= ratio * self.entries[second];
                }
                self.entries[first] = ratio;
            }
        }
    }

    /// Turns b into x.
    pub fn solve(&self, values: &mut [f64]) {
        for (pivot, column) in &self.columns {
            let value = values[*pivot];
            for entry in column.clone() {
                values[self.rows[entry]] -= self.entries[entry] * value;
            }
            values[*pivot] = value / self.diagonal[*pivot];
        }
        for (pivot, column) in self.columns.iter().rev() {
            for entry in column.clone() {
                values[*pivot] -= self.entries[entry] * values[self.rows[entry]];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_of_rows_is_solved_with_its_fill() {
        const SIZE: usize = 9;
        let beside = |row: usize| [(row + 1) % SIZE, (row + SIZE - 1) % SIZE];
        let (mut matrix, places) =
            Sparse::new((0..SIZE).map(|row| beside(row).into()).collect()).unwrap();
        for row in 0..SIZE {
            let next = beside(row)[0];
            matrix.diagonal[row] = 3.0;
            matrix.entries[places[&(row.min(next), row.max(next))]] = -1.0;
        }
        let wanted = |row: usize| (row * row) as f64;
        let product = |row: usize| 3.0 * wanted(row) - beside(row).map(wanted).iter().sum::<f64>();
        let mut values: Vec<f64> = (0..SIZE).map(product).collect();
        matrix.factor();
        matrix.solve(&mut values);
        for (row, value) in values.into_iter().enumerate() {
            assert!((value - wanted(row)).abs() < 1e-12, "row {row} is {value}");
        }
    }
}
