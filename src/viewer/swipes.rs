//! Tells a swipe that scrolls the panel from a touch that is meant for what it came down on.

use glam::Vec2;
use winit::event::{Touch, TouchPhase};

/// A finger shows its intent once it has come this far, points.
const SLACK: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    /// For the panel, as it is.
    Touch(Touch),
    /// From this place by this much, pixels.
    Scroll(Vec2, Vec2),
}

/// A slider jumps to a finger as soon as it hears of it. So a touch is held back until it ends or moves.
#[derive(Debug, Default)]
pub enum Swipes {
    #[default]
    None,
    Undecided(Touch),
    /// With its first touch, and where it was last.
    Scrolling(Touch, Vec2),
}

fn place_of(touch: Touch) -> Vec2 {
    Vec2::new(touch.location.x as f32, touch.location.y as f32)
}

impl Swipes {
    /// `scale` is the pixels in a point.
    pub fn follow(&mut self, touch: Touch, is_on_panel: bool, scale: f32) -> Vec<Intent> {
        let (place, is_moving) = (place_of(touch), touch.phase == TouchPhase::Moved);
        let (next, intents) = match *self {
            Self::None if touch.phase == TouchPhase::Started && is_on_panel => (Self::Undecided(touch), Vec::new()),
            Self::Undecided(first) if first.id == touch.id => match place - place_of(first) {
                _ if touch.phase == TouchPhase::Cancelled => (Self::None, Vec::new()),
                way if is_moving && way.length() < SLACK * scale => return Vec::new(),
                way if is_moving && way.y.abs() > way.x.abs() => {
                    (Self::Scrolling(first, place), vec![Intent::Scroll(place_of(first), way)])
                }
                _ => (Self::None, vec![Intent::Touch(first), Intent::Touch(touch)]),
            },
            Self::Scrolling(first, last) if first.id == touch.id && is_moving => {
                (Self::Scrolling(first, place), vec![Intent::Scroll(place_of(first), place - last)])
            }
            Self::Scrolling(first, _) if first.id == touch.id => (Self::None, Vec::new()),
            _ => return vec![Intent::Touch(touch)],
        };
        *self = next;
        intents
    }
}

#[test]
fn swipe_up_scrolls_and_one_sideways_slides() {
    use TouchPhase::{Ended, Moved, Started};
    let touch = |phase, x: f64, y: f64| Touch {
        device_id: winit::event::DeviceId::dummy(),
        phase,
        location: (x, y).into(),
        force: None,
        id: 1,
    };
    let follow = |touches: &[Touch]| {
        let mut swipes = Swipes::default();
        touches.iter().flat_map(|&touch| swipes.follow(touch, true, 2.0)).collect::<Vec<_>>()
    };
    let (down, scroll) = (touch(Started, 0.0, 0.0), |by: f32| Intent::Scroll(Vec2::ZERO, Vec2::Y * by));
    let upwards =
        [down, touch(Moved, 0.0, -9.0), touch(Moved, 0.0, -20.0), touch(Moved, 0.0, -50.0), touch(Ended, 0.0, -50.0)];
    assert_eq!(follow(&upwards), [scroll(-20.0), scroll(-30.0)]);
    for passed in [&[down, touch(Ended, 1.0, 1.0)][..], &[down, touch(Moved, 20.0, 5.0), touch(Moved, 20.0, 90.0)]] {
        assert_eq!(follow(passed), passed.iter().copied().map(Intent::Touch).collect::<Vec<_>>());
    }
}
