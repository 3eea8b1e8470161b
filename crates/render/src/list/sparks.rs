//! Sparks as they look.

use std::f64::consts::TAU;

use carom_base::color::Rgba;
use carom_base::geom::{Disc, Pose, Rect, Vec2, vec2};
use carom_base::random::Seed;
use carom_model::SparkShape;
use carom_sim::{Spark, SparkBurst, State};

use super::body::BodyFigure;
use super::marks::{Blend, Extent, Figure, Mark, Pattern, Pen, RoundedBox, Shading, Space};
use crate::view::View;

/// A streak goes back to where its spark was this long ago, seconds.
const STREAK_TIME: f64 = 0.05;

pub enum SparkRun {
    /// In pixels of the picture.
    Dots(Vec<BodyFigure>, Blend),
    Marks(Vec<Mark>),
}

/// The sparks that reach into the picture, the oldest first.
pub fn runs(state: &State, view: View) -> Vec<SparkRun> {
    let mut runs = Vec::new();
    for burst in state
        .sparks()
        .iter()
        .flat_map(|sparks| sparks.spark_bursts())
    {
        let blend = Blend::of(burst.adds, &state.scene);
        let age = (state.effect_time() - burst.born).max(0.0);
        match (&burst.shape, runs.last_mut()) {
            (SparkShape::Dot, Some(SparkRun::Dots(dots, known))) if *known == blend => {
                dots.extend(dots_of(burst, age, view))
            }
            (SparkShape::Dot, _) => {
                runs.push(SparkRun::Dots(dots_of(burst, age, view).collect(), blend))
            }
            _ => runs.push(SparkRun::Marks(marks_of(
                burst,
                age,
                state.scene.clock.second,
                blend,
                view,
            ))),
        }
    }
    runs
}

fn is_alive(spark: &Spark, age: f64) -> bool {
    age < spark.lifetime && spark.radius > 0.0
}

fn position(spark: &Spark, [coasted, fallen]: [f64; 2]) -> Vec2 {
    spark.position + spark.velocity * coasted + spark.gravity * fallen
}

fn dots_of(burst: &SparkBurst, age: f64, view: View) -> impl Iterator<Item = BodyFigure> {
    let visible = view.bounds().grown(2.0);
    // Most often they all have one drag.
    let mut known = (f64::NAN, [0.0; 2]);
    burst
        .sparks
        .iter()
        .filter(move |spark| is_alive(spark, age))
        .filter_map(move |spark| {
            if spark.drag != known.0 {
                known = (spark.drag, Spark::travel(spark.drag, age));
            }
            let disc = Disc {
                centre: view.to_picture(position(spark, known.1)),
                radius: view.length(spark.radius.into()),
            };
            Rect::around(disc.centre, disc.radius)
                .meets(visible)
                .then(|| BodyFigure {
                    id: 0,
                    disc,
                    color: spark.color.thinned(1.0 - age / spark.lifetime),
                    stillness: 0,
                    details: None,
                })
        })
}

/// `second` is a second in the scene's unit of time.
fn marks_of(burst: &SparkBurst, age: f64, second: f64, blend: Blend, view: View) -> Vec<Mark> {
    let seconds = age / second;
    let mark = |(index, spark): (usize, &Spark)| {
        let at = |age: f64| position(spark, Spark::travel(spark.drag, age));
        let (radius, left) = (f64::from(spark.radius), 1.0 - age / spark.lifetime);
        // From −1 to 1, and the same throughout the spark's life.
        let own = |label: &str| 2.0 * Seed::new(index as i64).named(label).fraction() - 1.0;
        // Paper and pictures stay solid for two thirds of their time.
        let mut pen = Pen {
            space: Space::Canvas,
            owner: None,
            blend,
            opacity: (3.0 * left).min(1.0),
        };
        let (mut color, mut shading) = (spark.color, None);
        let shape = match &burst.shape {
            SparkShape::Dot | SparkShape::Streak => {
                pen.opacity = left.sqrt();
                RoundedBox::line([at((age - STREAK_TIME * second).max(0.0)), at(age)], radius)
            }
            SparkShape::Confetti => {
                // It tumbles about its long side, and is darker as it turns away.
                let facing = libm::cos(TAU * (own("tumble") + (2.2 + own("rate")) * seconds)).abs();
                color = color.mix(Rgba([0, 0, 0, color.alpha()]), 0.3 * (1.0 - facing));
                let sway = 1.5
                    * radius
                    * seconds.min(1.0)
                    * libm::sin(TAU * (own("sway") + 0.9 * seconds));
                let angle = 180.0 * own("angle") + 300.0 * own("spin") * seconds;
                RoundedBox::new(
                    Pose::new(at(age) + vec2(sway, 0.0), angle),
                    vec2(radius, 0.6 * radius * facing),
                    0.0,
                )
            }
            SparkShape::Pictures(images) => {
                let image = &images[index % images.len()];
                let pose = Pose::new(at(age), 20.0 * own("angle") + 90.0 * own("spin") * seconds);
                let half_size = image.size * (radius / image.size.x.max(image.size.y));
                shading = Some(Shading {
                    pattern: Pattern::Image(image.clone()),
                    extent: Extent {
                        pose,
                        half_size,
                        is_round: false,
                    },
                    opacity: pen.opacity,
                });
                RoundedBox::new(pose, half_size, 0.0)
            }
        };
        let bounds = Rect::around(shape.pose.position, shape.half_size.length() + radius);
        bounds.meets(view.visible()).then(|| Mark {
            shading,
            ..pen.mark(0, Figure::RoundedBox(shape), color)
        })
    };
    burst
        .sparks
        .iter()
        .enumerate()
        .filter(|(_, spark)| is_alive(spark, age))
        .filter_map(mark)
        .collect()
}
