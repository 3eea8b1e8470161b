//! Moves the grains through one step. Each substep accelerates, pushes, moves and relaxes, as in Box2D 3.

use carom_base::simd::vectorized;

use super::contacts::{Hits, Surroundings};
use super::layout::Layout;
use super::storage::Rows;
use super::strip::{self, Strip};
use super::tuning::{Pace, SUBSTEPS};

/// The strips are left with their own hits, and `hits` gets those of the seam.
pub fn run(
    layout: &mut Layout,
    mut rows: Rows,
    surroundings: &Surroundings,
    pace: &Pace,
    hits: &mut Hits,
) {
    let Layout { strips, seam } = layout;
    let arena = surroundings.scenery.arena();
    let are_watched = hits.are_watched;
    in_strips(strips, &mut rows, |strip, rows| {
        strip.hits.are_watched = are_watched;
        rows.load(pace);
        strip.boundaries.prepare(rows, surroundings, pace);
        vectorized!(simd => strip.pairs.prepare(simd, rows, pace));
    });
    vectorized!(simd => seam.prepare(simd, &mut rows, pace));
    for substep in 0..SUBSTEPS {
        seam.bounce(&mut rows, pace, substep, hits);
        in_strips(strips, &mut rows, |strip, rows| {
            strip.pairs.bounce(rows, pace, substep, &mut strip.hits);
            strip
                .boundaries
                .bounce(rows, pace, substep, &mut strip.hits);
            vectorized!(simd => rows.accelerate(simd));
            vectorized!(simd => strip.pairs.push(simd, rows, pace));
        });
        vectorized!(simd => seam.push(simd, &mut rows, pace));
        // Walls and obstacles come last before a move, so that nothing is pressed through them.
        in_strips(strips, &mut rows, |strip, rows| {
            strip.boundaries.push(rows, pace);
            vectorized!(simd => rows.travel(simd, pace.substep));
            vectorized!(simd => strip.pairs.relax(simd, rows, pace));
            strip.boundaries.relax(rows, arena, pace, substep);
        });
        vectorized!(simd => seam.relax(simd, &mut rows, pace));
    }
}

fn in_strips(strips: &mut [Strip], rows: &mut Rows, work: impl Fn(&mut Strip, &mut Rows) + Sync) {
    strip::for_each(strips, rows.reborrow(), &work, |(), ()| ());
}
