//! An SVG as a picture. It is given no other file and no address.

use std::sync::atomic::{AtomicBool, Ordering};

use carom_base::geom::vec2;

use crate::picture::Image;

use image::RgbaImage;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontdbResolver, Group, ImageHrefResolver, Node, Options, Resolvers, Tree};

/// The most elements that an SVG may have. One that is used again counts again.
const MAX_NODES: usize = 100_000;
const MAX_DEPTH: u32 = 128;
const FONT_FAMILY: &str = "DejaVu Sans";

pub fn artwork(bytes: &[u8]) -> Result<Image, String> {
    let text = crate::decode::text::text(bytes)
        .map_err(|line| format!("line {line} is not UTF-8 text"))?;
    let has_link = AtomicBool::new(false);
    let resolvers = Resolvers {
        image_href: ImageHrefResolver {
            resolve_data: ImageHrefResolver::default_data_resolver(),
            resolve_string: Box::new(|_, _, _| {
                has_link.store(true, Ordering::Relaxed);
                None
            }),
        },
        font: &FontdbResolver::new(built_in_font),
    };
    let options = Options {
        font_family: FONT_FAMILY.to_owned(),
        max_depth: MAX_DEPTH,
        ..Options::default()
    };
    let tree = Tree::from_str(&text, &options, &resolvers)
        .map_err(|cause| format!("it is not a sound SVG: {cause}"))?;
    if has_link.load(Ordering::Relaxed) {
        return Err("it links to another picture, and carom loads nothing that an SVG names: embed that picture in it".to_owned());
    }
    if count_nodes(tree.root()) > MAX_NODES {
        return Err(format!(
            "it has more than the limit of {MAX_NODES} shapes: simplify it, or save it as PNG"
        ));
    }
    let size = vec2(tree.size().width().into(), tree.size().height().into());
    Ok(Image::of_drawing(
        size,
        Box::new(move |width, height| draw(&tree, width, height)),
    ))
}

fn built_in_font() -> usvg::fontdb::Database {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_font_data(dejavu::sans::bold().to_vec());
    // This is the family that any other falls back on.
    fonts.set_serif_family(FONT_FAMILY);
    fonts
}

fn count_nodes(group: &Group) -> usize {
    let size_of = |node: &Node| {
        if let Node::Group(inner) = node {
            1 + count_nodes(inner)
        } else {
            1
        }
    };
    group.children().iter().map(size_of).sum()
}

fn draw(tree: &Tree, width: u32, height: u32) -> RgbaImage {
    let mut pixels = Pixmap::new(width, height).expect("a picture's size is within the limits");
    let scale = Transform::from_scale(
        width as f32 / tree.size().width(),
        height as f32 / tree.size().height(),
    );
    resvg::render(tree, scale, &mut pixels.as_mut());
    RgbaImage::from_raw(width, height, pixels.take()).expect("both have four bytes for a pixel")
}
