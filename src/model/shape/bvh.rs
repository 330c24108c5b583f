//! A BVH of boxes over a mesh's triangles or a compound's parts. It is walked with no stack.

use glam::{DVec3, Vec3};

/// Nodes are in depth-first order, so a branch's first child follows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub low: Vec3,
    pub high: Vec3,
    /// The node after this one's last descendant.
    pub skip: u32,
    /// The item, if this is a leaf.
    pub item: Option<u32>,
}

/// `boxes` are the items' low and high corners.
pub fn build(boxes: impl Iterator<Item = [Vec3; 2]>) -> Vec<Node> {
    let mut leaves: Vec<_> =
        boxes.zip(0..).map(|([low, high], item)| Node { low, high, skip: 0, item: Some(item) }).collect();
    let mut nodes = Vec::with_capacity(2 * leaves.len());
    split(&mut leaves, &mut nodes, 0);
    nodes
}

/// The nodes and the items of the leaves whose boxes pass a test, as all those above them do.
pub fn leaves(bvh: &[Node], is_touched: impl Fn([DVec3; 2]) -> bool) -> impl Iterator<Item = (u32, u32)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (index, node) = (at, bvh.get(at as usize)?);
            let is_touched = is_touched([node.low.as_dvec3(), node.high.as_dvec3()]);
            at = if is_touched { at + 1 } else { node.skip };
            if let Some(item) = node.item.filter(|_| is_touched) {
                return Some((index, item));
            }
        }
    })
}

/// The low and the high corner of the box that holds some points.
pub fn bounds(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    points.into_iter().fold([DVec3::MAX, DVec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

fn around(leaves: &[Node]) -> [Vec3; 2] {
    leaves.iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], leaf| [low.min(leaf.low), high.max(leaf.high)])
}

fn split(leaves: &mut [Node], nodes: &mut Vec<Node>, depth: u32) {
    let (index, [low, high]) = (nodes.len(), around(leaves));
    nodes.push(Node { low, high, skip: 0, item: leaves[0].item.filter(|_| leaves.len() == 1) });
    if leaves.len() > 1 {
        let middle = |leaf: &Node| leaf.low + leaf.high;
        let cut = (leaves.len() > 8 && depth < 40).then(|| cheapest_cut(leaves, low, high)).flatten();
        let axis = cut.map_or((high - low).max_position(), |cut| cut.0);
        let count = cut.map_or(leaves.len() / 2, |cut| cut.1);
        leaves.select_nth_unstable_by(count, |one, other| {
            middle(one)[axis].total_cmp(&middle(other)[axis]).then(one.item.cmp(&other.item))
        });
        let (before, after) = leaves.split_at_mut(count);
        split(before, nodes, depth + 1);
        split(after, nodes, depth + 1);
    }
    nodes[index].skip = nodes.len() as u32;
}

/// The axis, and the number of leaves before the cut, by the surface area heuristic. It takes a container's walls off
/// one by one, so that a body in the middle is done with after a few nodes.
fn cheapest_cut(leaves: &[Node], low: Vec3, high: Vec3) -> Option<(usize, usize)> {
    const BINS: usize = 16;
    type Bin = (usize, Vec3, Vec3);
    let empty = (0, Vec3::MAX, Vec3::MIN);
    let join = |one: Bin, other: &Bin| (one.0 + other.0, one.1.min(other.1), one.2.max(other.2));
    let mut bins = [[empty; BINS]; 3];
    for leaf in leaves {
        let place = (leaf.low.midpoint(leaf.high) - low) / (high - low) * BINS as f32;
        for (axis, bins) in bins.iter_mut().enumerate() {
            let bin = &mut bins[(place[axis] as usize).min(BINS - 1)];
            *bin = join(*bin, &(1, leaf.low, leaf.high));
        }
    }
    let cost = |(count, low, high): Bin| count as f32 * (high - low).dot(glam::Vec3Swizzles::yzx(high - low));
    let cuts = (0..3).flat_map(|axis| (1..BINS).map(move |cut| (axis, cut))).filter_map(|(axis, cut)| {
        let [before, after] = [&bins[axis][..cut], &bins[axis][cut..]].map(|side| side.iter().fold(empty, join));
        (before.0 > 0 && after.0 > 0).then(|| (cost(before) + cost(after), (axis, before.0)))
    });
    cuts.min_by(|one, other| one.0.total_cmp(&other.0)).map(|cheapest| cheapest.1)
}
