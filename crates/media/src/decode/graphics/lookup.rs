//! From a device's colour to XYZ, by the lookup table of an ICC profile (ICC.1:2022, 10.10 to 10.12).

use moxcms::{
    ColorProfile, DataColorSpace, LutDataType, LutMultidimensionalType, LutStore, LutWarehouse,
    ProfileVersion, ToneReprCurve,
};

use super::tone_curve;

const D50: [f64; 3] = [0.9642, 1.0, 0.8249];
/// Where black lies in the perceptual tables of version 4.
const PERCEPTUAL_BLACK: [f64; 3] = [0.003_36, 0.003_473_1, 0.002_87];

/// The samples of a function from 0 to 1, evenly spaced. There are at least two.
type Curve = Vec<f64>;

/// Every stage takes and gives values from 0 to 1.
pub struct Lookup {
    input_curves: Vec<Curve>,
    grid: Option<Grid>,
    middle_curves: Vec<Curve>,
    /// Each row ends with its offset.
    matrix: Option<[[f64; 4]; 3]>,
    output_curves: Vec<Curve>,
    encoding: Encoding,
    /// The XYZ that is taken to black.
    black: [f64; 3],
}

struct Grid {
    /// For each channel, of which the last varies fastest.
    points: Vec<usize>,
    nodes: Vec<[f64; 3]>,
}

enum Encoding {
    Xyz,
    /// With the factor that takes its values to those of version 4.
    Lab(f64),
}

impl Lookup {
    /// The perceptual table, with black point compensation, as LittleCMS and browsers take it. `None` unless the profile has a
    /// sound one for so many channels: three of light, or four of ink.
    pub fn new(profile: &ColorProfile, channels: usize) -> Option<Lookup> {
        let table = profile.lut_a_to_b_perceptual.as_ref();
        let mut lookup = match table.or(profile.lut_a_to_b_colorimetric.as_ref())? {
            LutWarehouse::Lut(table) => Lookup::of_version_2(table)?,
            LutWarehouse::Multidimensional(table) => Lookup::of_version_4(table)?,
        };
        if lookup.grid.as_ref().map_or(3, |grid| grid.points.len()) != channels {
            return None;
        }
        if profile.pcs == DataColorSpace::Xyz {
            lookup.encoding = Encoding::Xyz;
        }
        lookup.black = if profile.version() >= ProfileVersion::V4_0 {
            PERCEPTUAL_BLACK
        } else {
            let darkest = if channels == 4 { 255 } else { 0 };
            let lightest_black = xyz_of_lab([50.0, 0.0, 0.0])[1];
            let luminance = lookup.xyz(&[darkest; 4][..channels])[1].clamp(0.0, lightest_black);
            D50.map(|white| white * luminance)
        };
        Some(lookup)
    }

    fn of_version_2(table: &LutDataType) -> Option<Lookup> {
        let curves = |store: &LutStore, length: u16| {
            let length = Some(usize::from(length)).filter(|&length| length > 1)?;
            Some(
                fractions(store)
                    .chunks_exact(length)
                    .map(Vec::from)
                    .collect(),
            )
        };
        let points = vec![table.num_clut_grid_points; table.num_input_channels.into()];
        let has_16_bits = matches!(table.clut_table, LutStore::Store16(_));
        Some(Lookup {
            input_curves: curves(&table.input_table, table.num_input_table_entries)?,
            grid: Some(Grid::new(&points, &table.clut_table)?),
            middle_curves: Vec::new(),
            matrix: None,
            output_curves: curves(&table.output_table, table.num_output_table_entries)?,
            encoding: Encoding::Lab(if has_16_bits { 65535.0 / 65280.0 } else { 1.0 }),
            black: [0.0; 3],
        })
    }

    fn of_version_4(table: &LutMultidimensionalType) -> Option<Lookup> {
        /// A multiple of 255, so that each level of a picture has a sample of its own.
        const STEPS: u32 = 16 * 255;
        let sampled = |curve: &ToneReprCurve| {
            let at = |step: u32| tone_curve::evaluate(curve, f64::from(step) / f64::from(STEPS));
            (0..=STEPS).map(at).collect::<Option<Curve>>()
        };
        let curves = |all: &[ToneReprCurve]| all.iter().map(sampled).collect::<Option<Vec<_>>>();
        let points = table.grid_points.get(..table.num_input_channels.into())?;
        let matrix = [0, 1, 2].map(|row| {
            let [x, y, z] = table.matrix.v[row];
            [x, y, z, table.bias.v[row]]
        });
        Some(Lookup {
            input_curves: curves(&table.a_curves)?,
            grid: match &table.clut {
                Some(store) => Some(Grid::new(points, store)?),
                None => None,
            },
            middle_curves: curves(&table.m_curves)?,
            matrix: (!table.m_curves.is_empty()).then_some(matrix),
            output_curves: curves(&table.b_curves)?,
            encoding: Encoding::Lab(1.0),
            black: [0.0; 3],
        })
    }

    /// Under D50.
    pub fn xyz(&self, levels: &[u8]) -> [f64; 3] {
        let mut device = [0.0; 4];
        for (value, &level) in device.iter_mut().zip(levels) {
            *value = f64::from(level) / 255.0;
        }
        apply_curves(&self.input_curves, &mut device);
        let mut color = match &self.grid {
            Some(grid) => grid.interpolate(device),
            None => [device[0], device[1], device[2]],
        };
        apply_curves(&self.middle_curves, &mut color);
        if let Some(matrix) = self.matrix {
            color =
                matrix.map(|[x, y, z, offset]| x * color[0] + y * color[1] + z * color[2] + offset);
        }
        apply_curves(&self.output_curves, &mut color);
        let xyz = match self.encoding {
            Encoding::Xyz => color.map(|value| value * 65535.0 / 32768.0),
            Encoding::Lab(factor) => {
                let [lightness, a, b] = color.map(|value| value * factor);
                xyz_of_lab([100.0 * lightness, 255.0 * a - 128.0, 255.0 * b - 128.0])
            }
        };
        [0, 1, 2].map(|axis| (xyz[axis] - self.black[axis]) / (1.0 - self.black[axis] / D50[axis]))
    }
}

impl Grid {
    fn new(points: &[u8], store: &LutStore) -> Option<Grid> {
        let points: Vec<usize> = points.iter().map(|&count| count.into()).collect();
        let nodes = fractions(store).as_chunks().0.to_vec();
        let is_sound = (3..=4).contains(&points.len())
            && points.iter().all(|&count| count > 1)
            && points.iter().map(|&count| count as u64).product::<u64>() == nodes.len() as u64;
        is_sound.then_some(Grid { points, nodes })
    }

    /// Tetrahedral in the last three channels, and linear in the first of four, as LittleCMS does it.
    fn interpolate(&self, device: [f64; 4]) -> [f64; 3] {
        // For each channel, from the last: how far into its cell the colour lies, and the step to the next node.
        let mut axes = [(0.0, 0); 4];
        let mut corner = 0;
        let mut stride = 1;
        for (axis, (&count, value)) in axes.iter_mut().zip(self.points.iter().zip(device).rev()) {
            let (cell, share) = locate(value, count);
            *axis = (share, stride);
            corner += cell * stride;
            stride *= count;
        }
        axes[..3].sort_by(|a, b| b.0.total_cmp(&a.0));
        let in_cube = |mut node: usize| {
            let mut color = self.nodes[node];
            for &(share, step) in &axes[..3] {
                let [from, to] = [self.nodes[node], self.nodes[node + step]];
                color = [0, 1, 2].map(|part| color[part] + share * (to[part] - from[part]));
                node += step;
            }
            color
        };
        let (share, step) = axes[3];
        let [near, far] = [in_cube(corner), in_cube(corner + step)];
        [0, 1, 2].map(|part| near[part] + share * (far[part] - near[part]))
    }
}

/// Among `count` points from 0 to 1: the one before `value`, and how far it is on the way to the next.
fn locate(value: f64, count: usize) -> (usize, f64) {
    let place = value.clamp(0.0, 1.0) * (count - 1) as f64;
    let index = (place as usize).min(count - 2);
    (index, place - index as f64)
}

fn apply_curves(curves: &[Curve], values: &mut [f64]) {
    for (curve, value) in curves.iter().zip(values) {
        let (index, share) = locate(*value, curve.len());
        *value = curve[index] + share * (curve[index + 1] - curve[index]);
    }
}

fn fractions(store: &LutStore) -> Vec<f64> {
    match store {
        LutStore::Store8(all) => all.iter().map(|&one| f64::from(one) / 255.0).collect(),
        LutStore::Store16(all) => all.iter().map(|&one| f64::from(one) / 65535.0).collect(),
    }
}

fn xyz_of_lab([lightness, a, b]: [f64; 3]) -> [f64; 3] {
    let middle = (lightness + 16.0) / 116.0;
    let roots = [middle + a / 500.0, middle, middle - b / 200.0];
    [0, 1, 2].map(|axis| match roots[axis] {
        root if root > 6.0 / 29.0 => D50[axis] * root * root * root,
        root => D50[axis] * 108.0 / 841.0 * (root - 4.0 / 29.0),
    })
}
