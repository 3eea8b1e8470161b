//! What frames show, measured from their pixels.

mod camera;
mod charts;
mod diagrams;
mod drawing;
mod drawings;
mod fields;
mod finish;
mod live;
mod looks;
mod mathematics;
mod paint;
mod svg;
mod typography;
