//! An SVG as a picture.

use carom_base::geom::vec2;
use image::RgbaImage;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::Tree;

use super::layers;
use super::svg::{self, Svg};
use crate::picture::Image;

pub fn artwork(bytes: &[u8]) -> Result<Image, String> {
    let Svg { tree, has_link } = svg::read(bytes)?;
    if has_link {
        return Err("it links to another picture, and carom loads nothing that an SVG names: embed that picture in it".to_owned());
    }
    if layers::has_hidden_division(tree.root()) {
        return Err("it has color-burn or color-dodge inside a filter, pattern, mask or embedded SVG, where the pixels would differ between machines: save it as PNG".to_owned());
    }
    let size = vec2(tree.size().width().into(), tree.size().height().into());
    Ok(Image::of_drawing(
        size,
        Box::new(move |width, height| draw(&tree, width, height)),
    ))
}

fn draw(tree: &Tree, width: u32, height: u32) -> RgbaImage {
    let mut pixels = Pixmap::new(width, height).expect("a picture's size is within the limits");
    let scale = Transform::from_scale(
        width as f32 / tree.size().width(),
        height as f32 / tree.size().height(),
    );
    layers::draw(tree, scale, &mut pixels);
    RgbaImage::from_raw(width, height, pixels.take()).expect("both have four bytes for a pixel")
}
