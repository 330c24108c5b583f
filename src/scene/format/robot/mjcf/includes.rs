//! Puts the contents of other files in the place of each `<include>`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::assets::{Assets, path_of};
use crate::scene::format::robot::xml::{Element, MOST_DEPTH};

const MOST_FILES: usize = 1000;

/// The same for every way of naming a file on the disk.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.iter().filter(|part| *part != ".").collect())
}

/// `seen` has the files so far. MuJoCo takes none twice, which also rules out cycles.
fn contents(include: &Element, assets: &mut Assets<'_>, seen: &mut HashSet<PathBuf>) -> Outcome<Vec<Element>> {
    let (keys, own) = (include.keys(), &include.place.file);
    let name = path_of(keys.needed("file")?);
    let path = assets.find(&[assets.folder.join(&name), own.parent().unwrap_or(own).join(&name)]);
    if !seen.insert(identity(&path)) {
        return Err(keys.fault("file", format!("names {}, which is included already", path.display())));
    } else if seen.len() > MOST_FILES {
        return Err(include.fault(format!("is past the limit of {MOST_FILES} files")));
    }
    let unplaced = |error: crate::scene::SceneError| match error.line {
        Some(_) => error,
        None => keys.fault("file", format!("names {error}")),
    };
    Ok(assets.xml(&path).map_err(unplaced)?.children)
}

pub fn expand(root: &mut Element, assets: &mut Assets<'_>) -> Outcome {
    let mut seen = HashSet::from([identity(&root.place.file)]);
    let mut left = vec![(root, 0)];
    while let Some((element, depth)) = left.pop() {
        if depth > MOST_DEPTH {
            return Err(element.too_deep());
        }
        let mut coming: Vec<_> = element.children.drain(..).rev().collect();
        while let Some(child) = coming.pop() {
            match &*child.tag {
                "include" => coming.extend(contents(&child, assets, &mut seen)?.into_iter().rev()),
                _ => element.children.push(child),
            }
        }
        left.extend(element.children.iter_mut().rev().map(|child| (child, depth + 1)));
    }
    Ok(())
}
