//! The drawings of one layer.

use carom_model::DrawLayer;

use super::instance::{DrawingInstance, Viewpoint};
use crate::list::marks::{Mark, Owner, shadow};

/// The marks of the drawings in one layer, table by table.
pub fn marks(layer: DrawLayer, viewpoint: Viewpoint) -> Vec<Mark> {
    let scene = &*viewpoint.state.scene;
    let is_view_moving = scene.has_moving_camera();
    let mut marks = Vec::new();
    for (index, drawing) in scene
        .style
        .drawings
        .iter()
        .enumerate()
        .filter(|(_, drawing)| drawing.layer == layer)
    {
        for instance in &viewpoint.state.instances(index) {
            let is_kept = instance.is_lasting && (drawing.is_in_picture || !is_view_moving);
            let owner = is_kept.then_some((Owner::Drawing(instance.seed.index as u32), index));
            let first = marks.len();
            DrawingInstance {
                drawing,
                instance,
                viewpoint,
            }
            .add_marks(owner, &mut marks);
            shadow::insert(&mut marks, first, drawing.shadow);
        }
    }
    marks
}
