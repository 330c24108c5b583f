//! Where the pieces of a cut solid meet, and which shard each belongs to.

use glam::DVec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};

use crate::model::polytope::{Plane, behind, measure};
use crate::model::shape::bvh::bounds;
use crate::model::shape::carve::Piece;

/// Pieces this near meet, as a share of a shard's width.
const SLACK: f64 = 0.002;

pub struct Seam {
    pub pieces: [usize; 2],
    /// Anticlockwise from outside the first.
    pub polygon: Vec<DVec3>,
    /// m².
    pub area: f64,
    pub centre: DVec3,
}

pub fn seams(pieces: &[Piece], width: f64) -> Vec<Seam> {
    let slack = SLACK * width;
    let filed = |(index, piece): (usize, &Piece)| {
        let [low, high] = bounds(piece.triangles().flatten());
        GeomWithData::new(Rectangle::from_corners((low - slack).to_array(), (high + slack).to_array()), index)
    };
    let (boxes, mut seams): (Vec<_>, _) = (pieces.iter().enumerate().map(filed).collect(), Vec::new());
    let tree = RTree::bulk_load(boxes.clone());
    let are_opposite = |one: Plane, other: Plane| {
        (one.normal + other.normal).length() < 1e-6 && (one.distance + other.distance).abs() < slack
    };
    for (index, own) in pieces.iter().enumerate() {
        let mut near: Vec<_> =
            tree.locate_in_envelope_intersecting(boxes[index].envelope()).map(|other| other.data).collect();
        near.sort_unstable();
        for next in near.into_iter().filter(|&next| next > index) {
            let other = &pieces[next];
            let faces = |face: &&(Plane, _)| other.region.planes().any(|plane| are_opposite(face.0, plane));
            let Some((_, face)) = own.region.0.iter().find(faces) else { continue };
            let polygon = behind(face.clone(), own.planes().chain(other.planes()), slack);
            let (area, centre) = measure(&polygon);
            if area.length() > slack * width {
                seams.push(Seam { pieces: [index, next], polygon, area: area.length(), centre });
            }
        }
    }
    seams
}

/// Union-find.
pub struct Sets(Vec<usize>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn root(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// The first one's root stays.
    pub fn join(&mut self, [one, other]: [usize; 2]) {
        let [one, other] = [self.root(one), self.root(other)];
        self.0[other] = one;
    }
}

/// For each piece, the cell whose shard it is part of. A cell may cut the solid in several places. Its shard is the largest
/// of those, and each other goes with a neighbour, by the widest seam.
pub fn owners(pieces: &[Piece], seams: &[Seam], cells: usize) -> Vec<usize> {
    let mut sets = Sets::new(pieces.len());
    let inner = seams.iter().filter(|seam| pieces[seam.pieces[0]].cell == pieces[seam.pieces[1]].cell);
    inner.for_each(|seam| sets.join(seam.pieces));
    let (mut volumes, mut largest) = (vec![0.0; pieces.len()], vec![None::<usize>; cells]);
    (0..pieces.len()).for_each(|index| volumes[sets.root(index)] += pieces[index].measures.volume);
    for (index, piece) in pieces.iter().enumerate() {
        largest[piece.cell] = largest[piece.cell].filter(|&best| volumes[best] >= volumes[index]).or(Some(index));
    }
    let is_shard = |root: usize| largest[pieces[root].cell] == Some(root);
    let mut widest: Vec<_> = seams.iter().collect();
    widest.sort_by(|one, other| other.area.total_cmp(&one.area));
    for seam in widest {
        match seam.pieces.map(|piece| sets.root(piece)) {
            [one, other] if !is_shard(other) => sets.join([one, other]),
            [one, other] if !is_shard(one) => sets.join([other, one]),
            _ => {}
        }
    }
    (0..pieces.len()).map(|index| pieces[sets.root(index)].cell).collect()
}
