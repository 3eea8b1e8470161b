//! Mixes any number of channels down to two, with the gains of ITU-R BS.775, as ffmpeg does.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::Position;

use crate::audio::Stereo;

/// `speakers` has the place of each channel. Mono goes to both sides.
pub fn downmix(interleaved: &[f32], speakers: &[Position]) -> Vec<Stereo> {
    let frames = interleaved.chunks_exact(speakers.len().max(1));
    if speakers.len() <= 2 {
        return frames.map(|all| [all[0], all[all.len() - 1]]).collect();
    }
    let gains: Vec<Stereo> = speakers.iter().map(|&speaker| gains(speaker)).collect();
    // With every channel at full scale, the louder side is just at full scale.
    let total = |side: usize| gains.iter().map(|gain| gain[side]).sum::<f32>();
    let scale = 1.0 / total(0).max(total(1)).max(1.0);
    let mix = |all: &[f32], side: usize| {
        let shares = all.iter().zip(&gains).map(|(one, gain)| one * gain[side]);
        shares.sum::<f32>() * scale
    };
    frames.map(|all| [mix(all, 0), mix(all, 1)]).collect()
}

fn gains(speaker: Position) -> Stereo {
    const LEFT: Position = Position::FRONT_LEFT.union(Position::FRONT_LEFT_CENTER);
    const RIGHT: Position = Position::FRONT_RIGHT.union(Position::FRONT_RIGHT_CENTER);
    const LEFT_SURROUND: Position = Position::REAR_LEFT
        .union(Position::SIDE_LEFT)
        .union(Position::TOP_FRONT_LEFT)
        .union(Position::TOP_REAR_LEFT);
    const RIGHT_SURROUND: Position = Position::REAR_RIGHT
        .union(Position::SIDE_RIGHT)
        .union(Position::TOP_FRONT_RIGHT)
        .union(Position::TOP_REAR_RIGHT);
    match speaker {
        Position::FRONT_CENTER => [FRAC_1_SQRT_2; 2],
        Position::LFE1 | Position::LFE2 => [0.0; 2],
        _ if LEFT.contains(speaker) => [1.0, 0.0],
        _ if RIGHT.contains(speaker) => [0.0, 1.0],
        _ if LEFT_SURROUND.contains(speaker) => [FRAC_1_SQRT_2, 0.0],
        _ if RIGHT_SURROUND.contains(speaker) => [0.0, FRAC_1_SQRT_2],
        _ => [0.5; 2],
    }
}

/// The order of Vorbis I, section 4.3.9, which Opus shares. Channels past it count as centres.
pub fn speakers_in_vorbis_order(count: usize) -> Vec<Position> {
    let front = [
        Position::FRONT_LEFT,
        Position::FRONT_CENTER,
        Position::FRONT_RIGHT,
    ];
    let sides = [Position::SIDE_LEFT, Position::SIDE_RIGHT];
    let rear = [Position::REAR_LEFT, Position::REAR_RIGHT];
    match count {
        3 => front.to_vec(),
        4 => [[front[0], front[2]], rear].concat(),
        5 => [&front[..], &rear].concat(),
        6 => [&front[..], &rear, &[Position::LFE1]].concat(),
        7 => [&front[..], &sides, &[Position::REAR_CENTER, Position::LFE1]].concat(),
        8 => [&front[..], &sides, &rear, &[Position::LFE1]].concat(),
        _ => vec![Position::FRONT_CENTER; count],
    }
}
