// Once a set's tree is grown: lists the joints that close its loops, and finds which links the elimination will couple.

import package::articulations::sets::is_cut;
import package::articulations::sort::sort_links;
import package::buffers::read::{joint_lists, placements};
import package::buffers::write::{joint_rows, links};
import package::constants::NONE;
import package::joints::joint::tree_traits;

// The link at a joint's other end, or `NONE` for a body that cannot move.
fn link_across(joint: u32, slot: u32) -> u32 {
    let slots = joint_lists[joint].xy;
    let other = placements[select(slots.x, slots.y, slots.x == slot)];
    return select(NONE, other.link - 1u, other.joints != 0u);
}

// False if the link is coupled to four others already.
fn couple(link: u32, other: u32) -> bool {
    let known = links[link].earlier;
    if other == NONE || other == link || any(known == vec4(other)) {
        return true;
    }
    links[link].earlier = max(min(known, vec4(other)), vec4(0u, known.xyz));
    return known.w == NONE;
}

// Gives each joint that closes a loop a link after those in `span`, which hangs its later body from the other.
fn list_loops(span: vec2<u32>) {
    var end = span.y;
    for (var link = span.x; link < span.y; link++) {
        let slot = links[link].slot;
        let start = end;
        for (var next = placements[slot].joints; next != 0u; ) {
            let other = link_across(next - 1u, slot);
            if (other < link || other == NONE) && next - 1u != links[link].joint && !is_cut(joint_lists[next - 1u].xy) {
                // For the order, which must not be that of the list.
                links[end].slot = next - 1u;
                links[end].joint = next - 1u;
                links[end].lineage.children = vec2(link);
                end++;
            }
            let edge = joint_lists[next - 1u];
            next = select(edge.w, edge.z, edge.x == slot);
        }
        sort_links(start, end);
        links[link].earlier = vec4(links[link].lineage.carrier, vec3(NONE));
    }
}

// Whether no link is coupled to more than four earlier ones, when the later ones have been eliminated.
fn is_narrow(span: vec2<u32>, end: u32) -> bool {
    var fits = true;
    for (var link = span.y; link < end; link++) {
        let own = links[link].lineage.children.x;
        links[link].lineage.carrier = link_across(links[link].joint, links[own].slot);
        fits = couple(own, links[link].lineage.carrier) && fits;
    }
    for (var link = span.y - 1u; link > span.x && fits; link--) {
        let earlier = links[link].earlier;
        let known = select(earlier, vec4(0u), earlier == vec4(NONE));
        let latest = max(max(known.x, known.y), max(known.z, known.w));
        fits = couple(latest, earlier.x) && couple(latest, earlier.y) && couple(latest, earlier.z);
    }
    return fits;
}

// Takes the joints of these links out of the iterations. Gives all their traits.
fn adopt_loops(span: vec2<u32>) -> u32 {
    var traits = 0u;
    for (var link = span.x; link < span.y; link++) {
        let joint = links[link].joint;
        traits |= joint_rows[joint].traits;
        joint_rows[joint].traits |= tree_traits(joint_lists[joint].x == links[links[link].lineage.children.x].slot, link);
    }
    return traits;
}
