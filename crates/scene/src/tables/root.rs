//! The keys at the top of a scene file.

use super::part::UseKeys;
use super::shot::ShotKeys;
use carom_model::Bounds;

use super::audio::AudioKeys;
use super::body::{BodyKeys, SHAPE_KEYS};
use super::camera::CameraKeys;
use super::canvas::CanvasKeys;
use super::chart::ChartKeys;
use super::controls::Controls;
use super::draw::DrawKeys;
use super::force::ForceKeys;
use super::link::LinkKeys;
use super::mastering::SoundKeys;
use super::obstacle::ObstacleKeys;
use super::rule::RuleKeys;
use super::test::TestKeys;
use super::time::TimeKeys;
use super::walls::WallsKeys;
use crate::keys::units::UnitsKeys;
use crate::keys::{TextKeys, VarsKey, WorldKeys};
use crate::syntax::OneOr;
use crate::syntax::{DeclaredKey, Repeated, Value, table};

use serde_json::{Value as Json, json};

/// Of the scene format.
pub const VERSION: u64 = 1;

table! {
    /// A carom scene.
    SceneKeys {
        /// The version of the scene format.
        version: f64, in Bounds::whole(1, VERSION), = 1;
        /// A file, or a list of them, [whose keys the scene has too](series.md#sharing-a-style).
        include: Option<OneOr<String, Vec<String>>>;
        /// Decides every random value.
        seed: i64, = 0;
        /// Values that any formula can read, and that rules can change.
        vars: VarsKey, = {};
        /// [Names for formulas](formulas.md#named-formulas), which are worked out wherever they are used.
        formulas: VarsKey, = {};
        /// [The vars that a viewer can change](preview.md#controls), and how.
        controls: Option<Controls>, as Looks;
        /// The world, and how it is painted.
        canvas: CanvasKeys, = {};
        /// Metres and seconds, with y up, in place of pixels.
        units: Option<UnitsKeys>;
        /// Which part of the world the picture shows.
        camera: Option<CameraKeys>, as Looks;
        /// Frame rate, length and the unit of time.
        time: TimeKeys, = {};
        /// Physics that applies to every body.
        world: WorldKeys, = {};
        /// The four edges of the canvas.
        walls: WallsKeys, = {};
        /// Each table makes `count` balls.
        ball: Repeated<BodyKeys>, = [];
        /// Each table makes `count` moving rectangles.
        block: Repeated<BodyKeys>, = [];
        /// Each table makes `count` bodies of any shape.
        body: Repeated<BodyKeys>, = [];
        /// Scenery that nothing can push.
        obstacle: Repeated<ObstacleKeys>, = [];
        /// Rods, ropes, springs and hinges.
        link: Repeated<LinkKeys>, = [];
        /// Fields and attraction.
        force: Repeated<ForceKeys>, = [];
        /// What happens at a hit, an exit, a time, a birth, a removal or a condition.
        rule: Repeated<RuleKeys>, = [];
        /// Other scenes, as parts of this one.
        r#use: Repeated<UseKeys>, = [];
        /// The scenes of a film, in order.
        shot: Repeated<ShotKeys>, = [];
        /// Captions and counters.
        text: Repeated<TextKeys>, = [], as Looks;
        /// Shapes that nothing can hit.
        draw: Repeated<DrawKeys>, = [], as Looks;
        /// Values over time, and histograms.
        chart: Repeated<ChartKeys>, = [], as Looks;
        /// Recordings under the whole clip.
        audio: Repeated<AudioKeys>, = [], as Looks;
        /// The reverb and the loudness of the whole mix.
        sound: SoundKeys, = {}, as Looks;
        /// Settings for `carom test`.
        test: TestKeys, = {}, as Looks;
    }
}

/// Every key that a scene may have at its top, and through them those below.
pub fn scene_keys() -> &'static [DeclaredKey] {
    SceneKeys::keys()
}

/// The JSON Schema of a scene file.
pub fn schema() -> Json {
    let mut schema = SceneKeys::schema(Bounds::ANY);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "carom scene".into();
    let tables = &mut schema["properties"];
    for (table, foreign) in [("ball", "size"), ("block", "radius")] {
        if let Some(keys) = tables[table]["items"]["properties"].as_object_mut() {
            keys.retain(|key, _| key != foreign && !SHAPE_KEYS.contains(&key.as_str()));
        }
    }
    // A table that obstacles only `become` needs no shape.
    tables["obstacle"]["items"]["anyOf"] = json!([{ "required": ["shape"] }, { "required": ["count"], "properties": { "count": { "const": 0 } } }]);
    tables["units"]["required"] = json!(["width"]);
    tables["text"]["items"]["anyOf"] = json!([{ "required": ["text"] }, { "required": ["math"] }]);
    tables["use"]["items"]["required"] = json!(["file"]);
    tables["draw"]["items"]["required"] = json!(["shape"]);
    tables["audio"]["items"]["required"] = json!(["file"]);
    tables["chart"]["items"]["required"] = json!(["values"]);
    tables["rule"]["items"]["properties"]["spawn"]["required"] = json!(["from"]);
    tables["rule"]["items"]["properties"]["shatter"]["required"] = json!(["into"]);
    // A shot may be a scene that is written in place.
    for key in scene_keys()
        .iter()
        .map(|key| key.name)
        .filter(|&name| name != "shot")
    {
        let property = &mut tables["shot"]["items"]["properties"][key];
        if property.is_null() {
            *property = json!({ "$ref": format!("#/properties/{key}") });
        }
    }
    schema
}
