//! Joints: their pairs, their assemblies, and their breaking.

use std::collections::{BTreeMap, BTreeSet};

use carom_model::LinkKind;

use super::assembly::Assembly;
use crate::impact::Mover;
use crate::links::{self, BLOW_TIME, Link, Motor};
use crate::rigid::graph::{ContactGraph, GROUND, Pair, PairKind, RigidBody};
use crate::solver::JointReport;

#[derive(Clone, Default)]
pub struct Joints {
    /// The pair of each link, by the link's id.
    pub pairs: BTreeMap<usize, usize>,
    pub assemblies: Vec<Assembly>,
    /// The assembly of each joint but a plain rope, by its pair.
    by_pair: BTreeMap<usize, usize>,
    /// The first assemblies are whole. Each of the rest is one joint of a tangle, which is solved a joint at a time.
    whole: usize,
    /// Whether any link has `breaks`.
    pub can_break: bool,
    /// The pairs that have broken, and are still to be removed.
    pub breaking: Vec<usize>,
    pub report: JointReport,
    /// The ids of the links whose second end is a body that only stands for their anchor.
    pub anchored: BTreeSet<usize>,
}

fn ground_second(link: &Link) -> Link {
    if link.ends[0].slot.is_none() {
        link.reversed()
    } else {
        link.clone()
    }
}

impl Joints {
    /// `link` names its bodies by their indexes. It is left out if neither end can move.
    pub fn add(&mut self, graph: &mut ContactGraph, link: &Link) {
        if link.slots().all(|body| graph.bodies[body].is_fixed()) {
            return;
        }
        let mut link = ground_second(link);
        if link.anchor().is_some() {
            link.ends[1].slot = Some(graph.add_body(RigidBody::ground()));
            self.anchored.insert(link.id);
        }
        let bodies = link.ends.map(|end| end.slot.unwrap_or(GROUND));
        let kind = if link.kind == LinkKind::Rope && link.reeving().is_none() {
            PairKind::Rope(link.id)
        } else {
            PairKind::Joint(link.id)
        };
        let pair = graph.add_pair(Pair {
            link: Some(Box::new(link.clone())),
            ..Pair::new(bodies, kind)
        });
        self.pairs.insert(link.id, pair);
        self.can_break |= link.breaks.is_finite();
    }

    pub fn remove(&mut self, graph: &mut ContactGraph, pair: usize) {
        if let Some(link) = graph.pairs[pair].link.take() {
            self.pairs.remove(&link.id);
            graph.remove_pair(pair);
            if self.anchored.remove(&link.id) {
                graph.forget_body(graph.pairs[pair].bodies[1]);
            }
        }
    }

    /// The pair of `link` and its motor, if that is not the one that it is held with.
    pub fn retuned(&self, graph: &ContactGraph, link: &Link) -> Option<(usize, Motor)> {
        link.motor()?;
        let pair = *self.pairs.get(&link.id)?;
        let motor = ground_second(link).motor()?;
        (graph.pairs[pair].link.as_ref()?.motor() != Some(motor)).then_some((pair, motor))
    }

    /// After joints have been added, changed or removed.
    pub fn assemble(&mut self, graph: &ContactGraph) {
        let is_joint = |pair: &usize| matches!(graph.pairs[*pair].kind, PairKind::Joint(_));
        let pairs: Vec<usize> = self.pairs.values().copied().filter(is_joint).collect();
        let joints: Vec<Link> = pairs
            .iter()
            .filter_map(|&pair| graph.pairs[pair].link.as_deref().cloned())
            .collect();
        let mut tangled = Vec::new();
        self.assemblies.clear();
        for places in links::groups(&joints, |body| graph.bodies[body].is_fixed()) {
            let group: Vec<usize> = places.into_iter().map(|place| pairs[place]).collect();
            match Assembly::new(graph, &group) {
                Some(assembly) => self.assemblies.push(assembly),
                None => tangled.extend(group),
            }
        }
        self.whole = self.assemblies.len();
        self.assemblies.extend(
            tangled
                .into_iter()
                .filter_map(|pair| Assembly::new(graph, &[pair])),
        );
        let numbered = self.assemblies.iter().enumerate();
        self.by_pair = numbered
            .flat_map(|(index, assembly)| {
                assembly
                    .lengths
                    .iter()
                    .chain(&assembly.bounded)
                    .map(move |length| (length.pair, index))
            })
            .collect();
    }

    /// After welds have been added to or removed from the bodies `ends`. Returns the bodies whose weldment has changed.
    pub fn regroup_welds(&self, graph: &mut ContactGraph, ends: &[usize]) -> Vec<usize> {
        let links = self
            .pairs
            .values()
            .filter_map(|&pair| graph.pairs[pair].link.as_deref());
        let welds: Vec<Link> = links
            .filter(|link| link.kind == LinkKind::Weld)
            .cloned()
            .collect();
        let mut weldments: BTreeMap<usize, Option<usize>> =
            ends.iter().map(|&body| (body, None)).collect();
        for places in links::groups(&welds, |_| false) {
            let bodies = places.iter().flat_map(|&place| welds[place].slots());
            weldments.extend(bodies.map(|body| (body, Some(welds[places[0]].id))));
        }
        weldments.retain(|&index, weldment| {
            let body = &mut graph.bodies[index];
            body.is_alive && std::mem::replace(&mut body.weldment, *weldment) != *weldment
        });
        weldments.into_keys().collect()
    }

    pub fn assembly_of_pair(&self, pair: usize) -> Option<usize> {
        self.by_pair.get(&pair).copied()
    }

    /// The whole assembly that moves with a body.
    pub fn assembly_of(&self, graph: &ContactGraph, body: usize) -> Option<usize> {
        if self.whole == 0 || graph.bodies[body].is_fixed() {
            return None;
        }
        let joint = graph.bodies[body]
            .pairs
            .iter()
            .find(|&&pair| matches!(graph.pairs[pair].kind, PairKind::Joint(_)))?;
        self.assembly_of_pair(*joint)
            .filter(|&assembly| assembly < self.whole)
    }

    pub fn bodies(&self, assembly: usize) -> &[usize] {
        &self.assemblies[assembly].bodies
    }

    /// Makes an assembly ready for impulses at the present instant.
    pub fn aim(&mut self, graph: &ContactGraph, assembly: usize) {
        let assembly = &mut self.assemblies[assembly];
        assembly.weigh(graph);
        assembly.aim(|body| graph.bodies[body].path.at(graph.now));
        assembly.factor(0.0);
    }

    /// Takes out of the velocities what would change a length.
    pub fn hold(&self, assembly: usize, movers: &mut [Mover], places: &[usize]) {
        let assembly = &self.assemblies[assembly];
        assembly.pull(&assembly.holding_pulls(movers, places), movers, places);
    }

    /// The size of the impulse with which each pair would hold its length.
    pub fn blows(&self, assembly: usize, movers: &[Mover], places: &[usize]) -> Vec<(usize, f64)> {
        let assembly = &self.assemblies[assembly];
        let mut blows: Vec<(usize, f64)> = Vec::new();
        for (length, pull) in assembly
            .lengths
            .iter()
            .zip(assembly.holding_pulls(movers, places))
            .filter(|(length, _)| length.constraint.can_break())
        {
            match blows.last_mut().filter(|last| last.0 == length.pair) {
                Some(last) => last.1 = (last.1 * last.1 + pull * pull).sqrt(),
                None => blows.push((length.pair, pull.abs())),
            }
        }
        blows
    }

    pub fn is_breaking(&self, pair: usize) -> bool {
        self.breaking.contains(&pair)
    }

    /// `blows` are pairs, each with the size of an impulse. False if all bear theirs.
    pub fn break_most_loaded(&mut self, graph: &ContactGraph, blows: Vec<(usize, f64)>) -> bool {
        let share_of_strength = |(index, impulse): (usize, f64)| {
            let pair = &graph.pairs[index];
            Some((
                index,
                (pair.load + impulse / (BLOW_TIME * graph.setup.second))
                    / pair.link.as_ref()?.breaks,
            ))
        };
        let loads = blows
            .into_iter()
            .filter(|blow| !self.is_breaking(blow.0))
            .filter_map(share_of_strength);
        let Some((pair, _)) = loads
            .filter(|load| load.1 > 1.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
        else {
            return false;
        };
        self.breaking.push(pair);
        if let Some(assembly) = self.assembly_of_pair(pair) {
            self.assemblies[assembly].let_go(pair);
        }
        true
    }
}
