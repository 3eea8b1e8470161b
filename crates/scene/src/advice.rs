//! Points from what a newcomer types first to the key that they want.

use serde_json::Value as Json;
use std::sync::LazyLock;

use crate::tables::{action_names, schema};

/// The tables, the keys as typed, and the hint. The table "" is the top of the file. A mistaken keyword stands with its key.
const MISTAKES: &[(&[&str], &[&str], &str)] = &[
    (
        &["ball", "block", "body", "obstacle", "text"],
        &["x", "y", "pos", "center", "centre"],
        "write `position = [x, y]`",
    ),
    (
        &["ball", "block", "body"],
        &["vx", "vy", "dx", "dy", "vel"],
        "write `velocity = [x, y]`",
    ),
    (
        &["ball", "block", "body"],
        &["ax", "ay"],
        "write `acceleration = [x, y]`",
    ),
    (
        &["ball", "block", "body", "obstacle", "world", "walls"],
        &["bounce", "bounciness", "elasticity"],
        "write `restitution`, from 0 (no bounce) to 1",
    ),
    (
        &["ball", "body", "obstacle"],
        &["diameter"],
        "write `radius`, which is half of it",
    ),
    (&["ball", "block", "body"], &["fill"], "write `color`"),
    (
        &["rule"],
        &["slow"],
        "write `slow = { speed = 0.3, duration = 1.5 }`",
    ),
    (&["ball", "body", "obstacle"], &["r"], "write `radius`"),
    (
        &["ball", "block", "body", "obstacle"],
        &["rotation", "rotate"],
        "write `angle`, or `spin` to keep it turning",
    ),
    (
        &["ball", "block", "body"],
        &["picture", "sprite", "texture"],
        "write `image`",
    ),
    (
        &["ball", "block", "body"],
        &["static", "pinned", "immovable"],
        "write `fixed = true`",
    ),
    (
        &["link"],
        &["type", "shape"],
        "write `kind`: \"rod\", \"rope\", \"spring\", \"hinge\", \"weld\" or \"slider\"",
    ),
    (
        &["link"],
        &["k", "strength"],
        "write `stiffness` for a spring, or `breaks` for the force at which it snaps",
    ),
    (&["link"], &["width"], "write `thickness`"),
    (
        &["link"],
        &["anchor", "pivot", "position"],
        "write `from = [x, y]`",
    ),
    (
        &["force"],
        &["g", "gravity", "strength"],
        "write `attraction`, or `acceleration = [x, y]`",
    ),
    (
        &["force"],
        &["for", "on", "target"],
        "write `body` for the table that feels it",
    ),
    (
        &[""],
        &["spring", "rope", "rod", "joint", "hinge", "constraint"],
        "write a [[link]] table",
    ),
    (
        &["block", "body"],
        &["max_size"],
        "write `max_radius`: that of the ball of equal area",
    ),
    (
        &["rule"],
        &["max_radius"],
        "`max_radius` belongs in [[ball]], [[block]] or [[body]]",
    ),
    (
        &["", "world", "ball", "block", "body"],
        &["liquid", "fluid", "water", "viscosity"],
        "carom has no liquids. Many small balls with `restitution = 0` and gravity pour like sand, and `drag` slows a body as a fluid does",
    ),
    (
        &["", "ball", "block", "body"],
        &["soft", "softness", "jelly", "squishy", "cloth", "deform"],
        "carom has no soft bodies. Join small balls by springs: a [[link]] with `kind = \"spring\"`",
    ),
    (
        &["", "ball", "block", "body", "obstacle", "link"],
        &["motor", "torque", "engine"],
        "write a [[link]] with `kind = \"hinge\"` and `motor = { speed = 90, force = 1e6 }`",
    ),
    (
        &["ball", "block", "body"],
        &["density", "weight"],
        "write `mass`, which may be a formula such as \"2 * radius^2\"",
    ),
    (
        &["", "world", "ball", "block", "body"],
        &["wind", "magnet", "charge"],
        "write a [[force]] table, with `acceleration` or `attraction`",
    ),
    (&["rule"], &["sound"], "write `play`"),
    (
        &["rule"],
        &["instrument = piano"],
        "the piano is \"keys\"; for your own recordings, write `{ files = \"piano/*.wav\" }`",
    ),
    (
        &["rule", "world", "canvas"],
        &["reverb", "echo", "loudness"],
        "write `reverb` and `loudness` in a [sound] table",
    ),
    (
        &["sound"],
        &["volume", "gain"],
        "write `loudness = -14` for the whole clip, or `volume` in a rule",
    ),
    (
        &["ball", "block", "body", "obstacle", "draw", "text"],
        &["shadow"],
        "write its blur in pixels, or `shadow = { blur = 10, offset = [4, 7], color = \"black\" }`",
    ),
    (
        &["rule"],
        &["midi", "notes", "slice", "track", "transpose"],
        "that belongs inside `play`, as in `play = { midi = \"tune.mid\", track = 1 }`",
    ),
    (
        &[""],
        &["music", "sound", "soundtrack"],
        "write an [[audio]] table, or a rule's `play`",
    ),
    (&["rule"], &["when", "condition"], "write `if`"),
    (&["rule"], &["once"], "write `times = 1`"),
    (
        &["rule"],
        &["burst"],
        "write `burst = {}`, or `burst = { count = 50, shape = \"confetti\" }`",
    ),
    (
        &["camera"],
        &["width", "height"],
        "write `size = [width, height]`",
    ),
    (
        &["camera"],
        &["follow", "target", "position"],
        "to follow the table `ball`, write `position = [\"ball.x\", \"ball.y\"]`",
    ),
    (
        &["draw"],
        &["numbers"],
        "write the pixels in one unit, as in `numbers = 100`",
    ),
    (
        &["ball", "block", "body", "obstacle", "draw", "text"],
        &["outline"],
        "write `outline = { color = \"black\", width = 2 }`",
    ),
    (
        &["ball", "block", "body", "obstacle", "text"],
        &["alpha"],
        "write `opacity`",
    ),
    (
        &["block", "body", "obstacle"],
        &["width", "height"],
        "write `size = [width, height]`",
    ),
    (
        &["ball", "block", "body", "canvas", "world", ""],
        &["trail", "trails", "fade"],
        "`canvas.clear` sets how long trails are: write `clear = 0.4` in [canvas]",
    ),
];

static SCHEMA: LazyLock<Json> = LazyLock::new(schema);

/// For a key that is unknown in the table with `heading`, or that has a value of the wrong type there.
pub fn for_key(heading: &str, key: &str) -> Option<String> {
    let table = if heading.contains(' ') {
        ""
    } else {
        heading.trim_matches(['[', ']'])
    };
    let key = key.to_lowercase();
    if let Some((.., hint)) = MISTAKES
        .iter()
        .find(|(tables, keys, _)| tables.contains(&table) && keys.contains(&key.as_str()))
    {
        return Some((*hint).to_owned());
    }
    let top = &SCHEMA["properties"];
    if table.is_empty()
        && let Some(singular) = key.strip_suffix('s')
        && top[singular]["type"] == "array"
    {
        return Some(format!("did you mean `[[{singular}]]`?"));
    }
    let keys_here = if table.is_empty() {
        top
    } else {
        keys_of(top.get(table)?)
    };
    if keys_here.get(&key).is_some() {
        return None;
    }
    if key == "include" {
        return Some("move it to the top of the file, above the first table".to_owned());
    }
    if ["ball", "block", "body", "obstacle"].contains(&table)
        && action_names().any(|action| action == key)
    {
        let hint = "that is the action of a rule: write it in a [[rule]] table, where it happens to bodies at a hit";
        return Some(hint.to_owned());
    }
    let home = table_of(&key).filter(|_| {
        table.is_empty() || top[table]["type"] == "object" || is_only_in_settings(&key)
    })?;
    let heading = if top[home]["type"] == "array" {
        format!("[[{home}]]")
    } else {
        format!("[{home}]")
    };
    Some(format!("`{key}` belongs in {heading}"))
}

/// The path by which `--set` reaches a key, in the table where it is most likely meant.
pub fn setting_path(key: &str) -> Option<String> {
    let table = table_of(key)?;
    let item = if SCHEMA["properties"][table]["type"] == "array" {
        ".0"
    } else {
        ""
    };
    Some(format!("{table}{item}.{key}"))
}

fn keys_of(table: &Json) -> &Json {
    &table.get("items").unwrap_or(table)["properties"]
}

fn table_of(key: &str) -> Option<&'static str> {
    let likeliest_first = [
        "canvas", "time", "world", "ball", "walls", "obstacle", "rule", "text",
    ];
    likeliest_first
        .into_iter()
        .find(|table| keys_of(&SCHEMA["properties"][table]).get(key).is_some())
}

/// Whether a key is of the scene as a whole, and of no item.
fn is_only_in_settings(key: &str) -> bool {
    let tables = SCHEMA["properties"]
        .as_object()
        .into_iter()
        .flat_map(|tables| tables.values());
    tables
        .filter(|table| table["type"] == "array")
        .all(|table| keys_of(table).get(key).is_none())
}
