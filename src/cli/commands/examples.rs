//! The scenes that `carom new` offers.

macro_rules! examples {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../../scenes/", $name, ".toml")))),*] };
}

macro_rules! assets {
    ($($example:literal: $name:literal,)*) => { &[$(($example, $name, include_bytes!(concat!("../../../scenes/", $name)))),*] };
}

/// A name, and a text that begins with a comment of one line to say what it shows.
pub type Example = (&'static str, &'static str);

/// By what people want to make: a word for it, a heading, and the examples.
pub const GROUPS: &[(&str, &str, &[Example])] = &[
    (
        "short",
        "Shorts for a phone, most with sound",
        examples!("ring-escape" "growing-ball" "multiply" "heptagon" "chaos" "closing-in" "more-sides" "string-art" "melody" "seamless-loop"),
    ),
    (
        "game",
        "Games and races",
        examples!("marble-race" "sword-fight" "fruit-merge" "bricks" "gates" "day-and-night" "pool-break"),
    ),
    (
        "series",
        "Films and series",
        examples!("tournament" "territory" "duels"),
    ),
    (
        "part",
        "Parts for courses, to [[use]]",
        examples!("parts/pegs" "parts/funnel" "parts/wheel" "parts/finish" "parts/leaderboard"),
    ),
    (
        "sand",
        "Sand, and things that topple",
        examples!("heap" "hourglass" "picture" "lighthouse" "tumbling-blocks" "wrecking-ball" "falling-letters" "shatter" "machine"),
    ),
    (
        "textbook",
        "Textbook problems, in SI units",
        examples!("projectile" "incline" "atwood" "rolling-race" "resonance" "charges" "melting"),
    ),
    (
        "collision",
        "Lessons on collisions",
        examples!("head-on" "two-balls" "two-axis" "collision-diagram" "cradle" "energy" "pi"),
    ),
    (
        "crowd",
        "Lessons on gases and chance",
        examples!("maxwell" "brownian" "piston" "galton" "epidemic"),
    ),
    (
        "orbit",
        "Lessons on pendulums and orbits",
        examples!("pendulum-wave" "double-pendulums" "orbits" "three-bodies"),
    ),
    (
        "basic",
        "Small scenes to start from",
        examples!("still" "wall-bounce" "gravity" "drift" "grey-on-touch" "ten-balls" "thirty-balls"),
    ),
];

/// The files that examples name: the example, the file's name and its bytes.
pub const ASSETS: &[(&str, &str, &[u8])] = assets! {
    "duels": "duels/style.toml",
    "duels": "duels/pairs.csv",
    "fruit-merge": "fruit/1-berry.svg",
    "fruit-merge": "fruit/2-cherry.svg",
    "fruit-merge": "fruit/3-plum.svg",
    "fruit-merge": "fruit/4-lime.svg",
    "fruit-merge": "fruit/5-orange.svg",
    "fruit-merge": "fruit/6-peach.svg",
    "fruit-merge": "fruit/7-melon.svg",
    "lighthouse": "lighthouse.svg",
    "marble-race": "racers/racers.csv",
    "marble-race": "racers/chick.svg",
    "marble-race": "racers/fox.svg",
    "marble-race": "racers/frog.svg",
    "marble-race": "racers/ladybird.svg",
    "marble-race": "racers/owl.svg",
    "marble-race": "racers/panda.svg",
    "marble-race": "racers/pig.svg",
    "marble-race": "racers/whale.svg",
    "melody": "melody.csv",
    "melody": "melody.mid",
    "picture": "sunset.png",
    "shatter": "shatter.svg",
    "territory": "territory/team.toml",
    "tournament": "tournament/race.toml",
    "tournament": "tournament/marbles.csv",
    "tournament": "parts/pegs.toml",
    "tournament": "parts/funnel.toml",
    "tournament": "parts/wheel.toml",
    "tournament": "parts/finish.toml",
    "tournament": "parts/leaderboard.toml",
};

pub fn all() -> impl Iterator<Item = Example> {
    GROUPS.iter().flat_map(|group| group.2).copied()
}

/// Without headings every line begins with a name, for scripts, and the group is the second word.
pub fn list(has_headings: bool) -> String {
    let mut lines = Vec::new();
    for (word, heading, examples) in GROUPS {
        if has_headings {
            lines.push(format!("\n{heading}\n"));
        }
        for (name, text) in *examples {
            let summary = text
                .lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("# ");
            lines.push(if has_headings {
                format!("  {name:18} {summary}\n")
            } else {
                format!("{name:18} {word:10} {summary}\n")
            });
        }
    }
    lines.concat().trim_start().to_owned()
}
