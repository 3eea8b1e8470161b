//! A tree of rectangles for things that stay within them.

use super::rect::Rect;

/// Nodes are in depth-first order, so a search needs no stack.
#[derive(Clone, Debug, Default)]
pub struct Bvh {
    nodes: Vec<Node>,
    /// By item: its node.
    leaves: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Rect,
    /// The first node after this one's subtree.
    skip: u32,
    item: u32,
}

impl Bvh {
    pub fn new(bounds: impl IntoIterator<Item = Rect>) -> Bvh {
        let mut items: Vec<(Rect, u32)> = bounds.into_iter().zip(0..).collect();
        let mut tree = Bvh {
            nodes: Vec::new(),
            leaves: vec![0; items.len()],
        };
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
        } else {
            self.leaves[items[0].1 as usize] = index as u32;
        }
        self.nodes[index].skip = self.nodes.len() as u32;
    }

    /// Makes an item's bounds hold `bounds` too.
    pub fn enlarge(&mut self, item: usize, bounds: Rect) {
        let leaf = self.leaves[item] as usize;
        let mut index = 0;
        while index <= leaf {
            let node = &mut self.nodes[index];
            if leaf < node.skip as usize {
                node.bounds = node.bounds.union(bounds);
                index += 1;
            } else {
                index = node.skip as usize;
            }
        }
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
