//! Sparks as they look.

use carom_base::geom::{Disc, Rect};
use carom_sim::{Spark, State};

use super::body::BodyFigure;
use super::marks::Blend;
use crate::view::View;

/// The sparks that reach into the picture, in its pixels, grouped into runs of one blend.
pub fn figures(state: &State, view: View) -> Vec<(Vec<BodyFigure>, Blend)> {
    let visible = view.bounds().grown(2.0);
    let mut runs: Vec<(Vec<BodyFigure>, Blend)> = Vec::new();
    for spark_burst in state
        .sparks()
        .iter()
        .flat_map(|sparks| sparks.spark_bursts())
    {
        let blend = Blend::of(spark_burst.adds, &state.scene);
        if runs.last().is_none_or(|run| run.1 != blend) {
            runs.push((Vec::new(), blend));
        }
        let last = runs.len() - 1;
        let age = (state.effect_time() - spark_burst.born).max(0.0);
        // Most often they all have one drag.
        let mut known = (f64::NAN, [0.0; 2]);
        for spark in spark_burst
            .sparks
            .iter()
            .filter(|spark| age < spark.lifetime && spark.radius > 0.0)
        {
            if spark.drag != known.0 {
                known = (spark.drag, Spark::travel(spark.drag, age));
            }
            let position =
                spark.position + spark.velocity * known.1[0] + spark.gravity * known.1[1];
            let disc = Disc {
                centre: view.to_picture(position),
                radius: view.length(spark.radius.into()),
            };
            if Rect::around(disc.centre, disc.radius).meets(visible) {
                runs[last].0.push(BodyFigure {
                    id: 0,
                    disc,
                    color: spark.color.thinned(1.0 - age / spark.lifetime),
                    stillness: 0,
                    details: None,
                });
            }
        }
    }
    runs
}
