use super::BodyDefinition;

/// A change to one body, already checked. Both back ends apply a body's edits in the order given.
#[derive(Clone, Debug)]
pub(crate) enum Edit<'a> {
    Insert(&'a BodyDefinition),
}
