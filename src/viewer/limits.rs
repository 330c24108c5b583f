//! How many bodies may be asked for.

use crate::model::validate::invalid;
use crate::platform::waiting::IN_BROWSER;
use crate::{Gpu, Result, World};

/// A page has 4 GiB of memory, and holds a scene and its world while it makes the next.
const MOST_IN_A_PAGE: usize = 1_000_000;

/// The largest scene that is tried.
pub fn most_bodies(gpu: &Gpu) -> usize {
    if IN_BROWSER { crate::gpu::most_heaped_bodies(gpu).min(MOST_IN_A_PAGE) } else { World::MAX_BODIES }
}

/// A browser tells of too little memory only when the device is past saving, so a size is refused before it is tried.
pub fn check_bodies(bodies: f64, most: usize) -> Result<usize> {
    let place = if IN_BROWSER { " in a page" } else { "" };
    if bodies > most as f64 {
        return Err(invalid("bodies", format!("is {bodies}, and this adapter holds at most {most}{place}")));
    }
    Ok(bodies as usize)
}

/// Reads a number of bodies as people type it, such as `1,000` or `1e5`, and checks that the viewer can hold them.
pub fn parse_bodies(text: &str, gpu: &Gpu) -> Result<usize> {
    parse_up_to(text, most_bodies(gpu))
}

pub(super) fn parse_up_to(text: &str, most: usize) -> Result<usize> {
    let text = text.trim();
    let groups: Vec<_> = text.split([',', '_', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let is_group = |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(is_group);
    // "1.000" is one to some, and a thousand to others.
    let is_ambiguous = text.rsplit_once('.').is_some_and(|(_, last)| is_group(&last));
    match if is_grouped { groups.concat() } else { text.to_owned() }.parse::<f64>() {
        Ok(bodies) if bodies >= 1.0 && bodies.fract() == 0.0 && !is_ambiguous => check_bodies(bodies, most),
        _ => Err(invalid("bodies", format!("must be a whole number from 1 up, not {text:?}"))),
    }
}

#[test]
fn numbers_are_read_as_people_type_them() {
    let read = |text: &str| parse_up_to(text, 5000).map_err(|error| error.to_string());
    for text in ["1000", " 1,000 ", "1 000", "1'000", "1_000", "1e3"] {
        assert_eq!(read(text), Ok(1000), "{text}");
    }
    for text in ["", "0", "-5", "1.000", "1,5", "1,0000", "2.5", "many", "inf", "NaN"] {
        assert!(read(text).unwrap_err().contains("whole number"), "{text}");
    }
    assert!(read("99999999999").unwrap_err().contains("is 99999999999, and this adapter holds at most 5000"));
}
