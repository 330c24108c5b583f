//! Turns touches into gestures.

use glam::Vec2;
use winit::event::TouchPhase;

/// A finger that strays less than this has tapped, in heights of the window.
const SLACK: f32 = 0.015;

/// Places are in heights of the window, from its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    /// One finger acts as the mouse's left button, from where it came down.
    Press(Vec2),
    Drag(Vec2),
    Release,
    Tap(Vec2),
    /// Of two fingers: how far their middle moved, and the factor by which they spread.
    Pinch(Vec2, f32),
}

#[derive(Debug, Default)]
pub struct Fingers {
    /// Each one's id and place. That of a finger which may yet tap is where it came down.
    down: Vec<(u64, Vec2)>,
    may_tap: bool,
    is_dragging: bool,
}

impl Fingers {
    pub fn follow(&mut self, id: u64, phase: TouchPhase, place: Vec2) -> Vec<Stroke> {
        let index = self.down.iter().position(|finger| finger.0 == id);
        match (phase, index) {
            (TouchPhase::Started, None) => {
                self.may_tap = self.down.is_empty();
                self.down.push((id, place));
                self.release()
            }
            (TouchPhase::Moved, Some(index)) => self.slide(index, place),
            (TouchPhase::Ended | TouchPhase::Cancelled, Some(index)) => {
                self.down.remove(index);
                let is_tap = std::mem::take(&mut self.may_tap) && phase == TouchPhase::Ended;
                if is_tap { vec![Stroke::Tap(place)] } else { self.release() }
            }
            _ => Vec::new(),
        }
    }

    fn release(&mut self) -> Vec<Stroke> {
        Vec::from_iter(std::mem::take(&mut self.is_dragging).then_some(Stroke::Release))
    }

    fn slide(&mut self, index: usize, place: Vec2) -> Vec<Stroke> {
        let before = self.down[index].1;
        if self.may_tap && before.distance(place) < SLACK {
            return Vec::new();
        }
        self.down[index].1 = place;
        if let [_, _] = self.down[..] {
            let other = self.down[1 - index].1;
            let spread = place.distance(other).max(SLACK) / before.distance(other).max(SLACK);
            return vec![Stroke::Pinch(0.5 * (place - before), spread)];
        }
        let press = std::mem::take(&mut self.may_tap).then_some(Stroke::Press(before));
        self.is_dragging |= press.is_some();
        press.into_iter().chain(self.is_dragging.then_some(Stroke::Drag(place))).collect()
    }
}

#[test]
fn fingers_tap_drag_and_pinch() {
    use TouchPhase::{Ended, Moved, Started};
    let (mut fingers, at) = (Fingers::default(), |x: f32| Vec2::new(x, 0.0));
    let script = [
        (1, Started, 0.0, vec![]),
        (1, Moved, 0.01, vec![]),
        (1, Ended, 0.01, vec![Stroke::Tap(at(0.01))]),
        (2, Started, 0.0, vec![]),
        (2, Moved, 0.25, vec![Stroke::Press(at(0.0)), Stroke::Drag(at(0.25))]),
        (3, Started, 0.5, vec![Stroke::Release]),
        (3, Moved, 0.75, vec![Stroke::Pinch(at(0.125), 2.0)]),
        (3, Ended, 0.75, vec![]),
        // The finger that is left over neither drags nor taps.
        (2, Moved, 0.0, vec![]),
        (2, Ended, 0.0, vec![]),
    ];
    for (id, phase, x, strokes) in script {
        assert_eq!(fingers.follow(id, phase, at(x)), strokes);
    }
}
