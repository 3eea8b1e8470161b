//! A tree of rectangles for things that stay where they are.

use super::rect::Rect;

/// Nodes are in depth-first order, so a search needs no stack.
#[derive(Debug, Default)]
pub struct Bvh {
    nodes: Vec<Node>,
}

#[derive(Debug)]
struct Node {
    bounds: Rect,
    /// The first node after this one's subtree.
    skip: u32,
    item: u32,
}

impl Bvh {
    pub fn new(bounds: impl IntoIterator<Item = Rect>) -> Bvh {
        let mut items: Vec<(Rect, u32)> = bounds.into_iter().zip(0..).collect();
        let mut tree = Bvh::default();
        if !items.is_empty() {
            tree.add(&mut items);
        }
        tree
    }

    fn add(&mut self, items: &mut [(Rect, u32)]) {
        let index = self.nodes.len();
        let bounds = items
            .iter()
            .fold(Rect::EMPTY, |all, item| all.union(item.0));
        self.nodes.push(Node {
            bounds,
            skip: 0,
            item: items[0].1,
        });
        if items.len() > 1 {
            let spread = Rect::of(items.iter().map(|item| item.0.centre())).size();
            let along = |rect: Rect| {
                if spread.x > spread.y {
                    rect.centre().x
                } else {
                    rect.centre().y
                }
            };
            // A full, stable sort: the order in which items are visited must not depend on the standard library.
            items.sort_by(|a, b| along(a.0).total_cmp(&along(b.0)));
            let (first, second) = items.split_at_mut(items.len() / 2);
            self.add(first);
            self.add(second);
        }
        self.nodes[index].skip = self.nodes.len() as u32;
    }

    /// Visits the index of every item whose bounds meet `area`.
    pub fn search(&self, area: Rect, mut visit: impl FnMut(usize)) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if !node.bounds.meets(area) {
                index = node.skip as usize;
                continue;
            }
            index += 1;
            if node.skip as usize == index {
                visit(node.item as usize);
            }
        }
    }
}
