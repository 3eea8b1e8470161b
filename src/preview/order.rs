//! What a request asks of a session.

use carom_base::error::Result;
use carom_base::geom::Vec2;
use carom_encode::png;
use carom_model::Scene;
use carom_play::preview::{Pick, Picture};
use serde_json::Value;
use tokio::sync::oneshot;

/// It is closed once the page has hung up.
pub type Reply<T> = oneshot::Sender<Result<T>>;

pub enum Order {
    Picture {
        number: u32,
        scale: f64,
        is_quick: bool,
        reply: Reply<PngPicture>,
    },
    Body {
        number: u32,
        pick: Pick,
        reply: Reply<Value>,
    },
}

/// As a [`Picture`], and ready to be sent.
pub struct PngPicture {
    pub png: Vec<u8>,
    pub is_exact: bool,
    pub corners: [Vec2; 2],
}

impl PngPicture {
    pub fn new(picture: Picture, scene: &Scene) -> PngPicture {
        PngPicture {
            png: png::still(&picture.frame, !scene.background().is_opaque(), None),
            is_exact: picture.is_exact,
            corners: picture.corners,
        }
    }
}
