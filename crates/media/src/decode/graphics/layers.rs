//! Draws an SVG. resvg draws all of it but the layers that burn or dodge, and those that hold them: see [`crate::blend`].

use resvg::tiny_skia::{self, FillRule, Mask, MaskType, PathBuilder, Pixmap, Transform};
use resvg::usvg::{self, BlendMode, ClipPath, Group, Node, Tree};

use crate::blend::composite;

pub fn draw(tree: &Tree, transform: Transform, pixels: &mut Pixmap) {
    if holds_division(tree.root()) {
        draw_children(tree.root(), transform, pixels);
    } else {
        resvg::render(tree, transform, &mut pixels.as_mut());
    }
}

/// Whether a layer that burns or dodges lies where only resvg can draw it: under a filter, or in a pattern, a mask or an
/// embedded SVG.
pub fn has_hidden_division(group: &Group) -> bool {
    let is_in_subroot = |node: &Node| {
        let mut is_found = false;
        node.subroots(|root| is_found |= holds_division(root) || has_hidden_division(root));
        is_found
    };
    (!group.filters().is_empty() && holds_division(group))
        || group.children().iter().any(is_in_subroot)
        || subgroups(group).any(has_hidden_division)
}

fn divides(group: &Group) -> bool {
    matches!(
        group.blend_mode(),
        BlendMode::ColorBurn | BlendMode::ColorDodge
    )
}

fn holds_division(group: &Group) -> bool {
    subgroups(group).any(|inner| divides(inner) || holds_division(inner))
}

fn subgroups(group: &Group) -> impl Iterator<Item = &Group> {
    group.children().iter().filter_map(|node| match node {
        Node::Group(inner) => Some(&**inner),
        _ => None,
    })
}

fn draw_children(parent: &Group, transform: Transform, pixels: &mut Pixmap) {
    for node in parent.children() {
        match node {
            Node::Group(group) if holds_division(group) => draw_group(group, transform, pixels),
            Node::Group(group) if divides(group) => {
                // On a clear layer, every blend mode gives the source as it is.
                let mut layer = clear_like(pixels);
                draw_by_resvg(node, transform, &mut layer);
                composite(pixels, &layer, blend_mode(group), 1.0);
            }
            _ => draw_by_resvg(node, transform, pixels),
        }
    }
}

fn draw_by_resvg(node: &Node, transform: Transform, pixels: &mut Pixmap) {
    // `render_node` moves a node's corner to the origin.
    if let Some(bounds) = node.abs_layer_bounding_box() {
        let in_place = transform.pre_translate(bounds.x(), bounds.y());
        resvg::render_node(node, in_place, &mut pixels.as_mut());
    }
}

fn draw_group(group: &Group, outer: Transform, pixels: &mut Pixmap) {
    let transform = outer.pre_concat(group.transform());
    if !group.should_isolate() {
        return draw_children(group, transform, pixels);
    }
    let mut layer = clear_like(pixels);
    draw_children(group, transform, &mut layer);
    for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
        apply_clip(clip, transform, &mut layer);
    }
    for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
        apply_mask(mask, transform, &mut layer);
    }
    composite(pixels, &layer, blend_mode(group), group.opacity().get());
}

fn apply_clip(clip: &ClipPath, transform: Transform, layer: &mut Pixmap) {
    let mut shapes = clear_like(layer);
    draw_children(
        clip.root(),
        transform.pre_concat(clip.transform()),
        &mut shapes,
    );
    layer.apply_mask(&Mask::from_pixmap(shapes.as_ref(), MaskType::Alpha));
}

fn apply_mask(mask: &usvg::Mask, transform: Transform, layer: &mut Pixmap) {
    let mut shapes = clear_like(layer);
    draw_children(mask.root(), transform, &mut shapes);
    let kind = match mask.kind() {
        usvg::MaskType::Luminance => MaskType::Luminance,
        usvg::MaskType::Alpha => MaskType::Alpha,
    };
    let mut coverage = Mask::from_pixmap(shapes.as_ref(), kind);
    let area = PathBuilder::from_rect(mask.rect().to_rect());
    coverage.intersect_path(&area, FillRule::Winding, true, transform);
    layer.apply_mask(&coverage);
}

fn clear_like(pixels: &Pixmap) -> Pixmap {
    Pixmap::new(pixels.width(), pixels.height()).expect("a picture of this size exists")
}

fn blend_mode(group: &Group) -> tiny_skia::BlendMode {
    use tiny_skia::BlendMode as Skia;
    match group.blend_mode() {
        BlendMode::Normal => Skia::SourceOver,
        BlendMode::Multiply => Skia::Multiply,
        BlendMode::Screen => Skia::Screen,
        BlendMode::Overlay => Skia::Overlay,
        BlendMode::Darken => Skia::Darken,
        BlendMode::Lighten => Skia::Lighten,
        BlendMode::ColorDodge => Skia::ColorDodge,
        BlendMode::ColorBurn => Skia::ColorBurn,
        BlendMode::HardLight => Skia::HardLight,
        BlendMode::SoftLight => Skia::SoftLight,
        BlendMode::Difference => Skia::Difference,
        BlendMode::Exclusion => Skia::Exclusion,
        BlendMode::Hue => Skia::Hue,
        BlendMode::Saturation => Skia::Saturation,
        BlendMode::Color => Skia::Color,
        BlendMode::Luminosity => Skia::Luminosity,
        BlendMode::PlusLighter => Skia::Plus,
    }
}
