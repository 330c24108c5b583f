//! Puts welded shards in the place of an entry's bodies.

use crate::scene::Scene;
use crate::scene::error::{KeyFault, key_fault};
use crate::scene::format::body_keys::BodyKeys;
use crate::{BodyDefinition, BodyKind, Fracture, JointDefinition, Shards};

/// For the bodies from `first` on. Copies of one shape share one cut. It gives the welds.
pub fn shatter(
    keys: &BodyKeys,
    first: usize,
    most: usize,
    scene: &mut Scene,
) -> Result<Vec<JointDefinition>, KeyFault> {
    let Some(own) = keys.fracture else { return Ok(Vec::new()) };
    let fault = |cause: String| ("fracture", cause);
    let total = first as f64 + (scene.bodies.len() - first) as f64 * f64::from(own.pieces);
    if total > most as f64 {
        return Err(fault(format!("makes {total} bodies in all, and the limit is {most}")));
    }
    let fracture = Fracture::new(own.pieces, own.strength).with_seed(own.seed.unwrap_or(0));
    let (mut welds, mut last) = (Vec::new(), None::<(BodyDefinition, Shards)>);
    for whole in scene.bodies.split_off(first) {
        if whole.kind() != BodyKind::Dynamic {
            return Err(fault("applies only to a dynamic body".into()));
        }
        let shards = match last.take().filter(|last| last.0.shape() == whole.shape()) {
            Some((_, shards)) => shards,
            None => {
                fracture.cut(&whole).map_err(key_fault).map_err(|(key, cause)| fault(format!("`{key}` {cause}")))?
            }
        };
        let start = scene.bodies.len();
        welds.extend(shards.welds(&whole, |index| Scene::id(start + index)));
        scene.bodies.extend(shards.bodies(&whole));
        last = Some((whole, shards));
    }
    Ok(welds)
}
