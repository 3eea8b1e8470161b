//! Reads an SVG file. It is given no other file and no address.

use std::sync::atomic::{AtomicBool, Ordering};

use resvg::usvg::{self, FontdbResolver, Group, ImageHrefResolver, Node, Options, Resolvers, Tree};

use crate::decode::text::text;

/// The most elements that an SVG may have. One that is used again counts again.
const MAX_NODES: usize = 100_000;
const MAX_DEPTH: u32 = 128;
const FONT_FAMILY: &str = "DejaVu Sans";

pub struct Svg {
    pub tree: Tree,
    /// It names a picture in another file, which is left out.
    pub has_link: bool,
}

/// Whether the file is meant as an SVG, though it may not be a sound one.
pub fn is_svg(bytes: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.contains("<svg") || text.contains(":svg ")
}

pub fn read(bytes: &[u8]) -> Result<Svg, String> {
    if !is_svg(bytes) {
        return Err("it is not an SVG file".to_owned());
    }
    let text = text(bytes)
        .map_err(|line| format!("line {line} is not UTF-8 text: save the SVG as UTF-8"))?;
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
    if count_nodes(tree.root()) > MAX_NODES {
        return Err(format!(
            "it has more than the limit of {MAX_NODES} shapes: simplify it"
        ));
    }
    Ok(Svg {
        tree,
        has_link: has_link.load(Ordering::Relaxed),
    })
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
