//! How things look. Nothing here affects the motion.

mod camera;
mod canvas;
mod chart;
mod drawing;
mod looks;
mod paint;
mod scene_style;
mod text;

pub use camera::{Camera, Framing};
pub use canvas::Canvas;
pub use chart::{Axes, Chart, ChartKind, Histogram, ItemBars, Series, round_step};
pub use drawing::{Burst, Copies, DrawLayer, Drawing, DrawnShape, SparkShape};
pub use looks::{Imagery, Live, Looks, Shadow};
pub use paint::{Backdrop, Coloring, Gradient, LivePaint, Outline, Paint, Picture};
pub use scene_style::SceneStyle;
pub use text::Caption;
