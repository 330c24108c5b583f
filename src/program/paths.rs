//! Refuses to write one file over another, before any time is spent.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::failure::{Failure, Outcome};
use crate::scene::Scene;

/// The same for every way of naming a file, which need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_default();
    let in_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    absolute.canonicalize().ok().or_else(in_folder).unwrap_or(absolute)
}

pub fn refuse_twice<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Outcome {
    let mut seen = HashSet::new();
    match paths.into_iter().find(|path| !seen.insert(resolved(path))) {
        Some(twice) => Err(Failure::input(format!("{} is named twice, and would be written over", twice.display()))),
        None => Ok(()),
    }
}

/// `name` is the scene's file, or the name of a built-in scene.
pub fn spare_inputs<'a>(written: impl IntoIterator<Item = &'a PathBuf>, name: &Path, scene: &Scene) -> Outcome {
    let own = Some(name).filter(|name| name.extension().is_some());
    let inputs: HashSet<_> = scene.original_files().chain(own).map(resolved).collect();
    match written.into_iter().find(|path| inputs.contains(&resolved(path))) {
        Some(path) => Err(Failure::input(format!(
            "{} is one of the scene's own files, and would be written over",
            path.display()
        ))),
        None => Ok(()),
    }
}

/// A saved world does not know the files that its scene was made from. So a resumed run replaces only what a run wrote.
pub fn spare_what_no_run_wrote(written: &[PathBuf]) -> Outcome {
    const BEGINNINGS: [&str; 9] = [
        "JOSTLE\r\n",
        "step,time,body,",
        "step,time,first,",
        "step,time_s,",
        "{\n  \"@context\"",
        "PK\x03\x04",
        "<?xml",
        "<VTKFile",
        "#usda",
    ];
    for path in written.iter().filter(|path| path.is_file()) {
        let mut first = Vec::new();
        File::open(path).and_then(|file| file.take(32).read_to_end(&mut first)).map_err(Failure::writing(path))?;
        if !first.is_empty() && !BEGINNINGS.iter().any(|own| first.starts_with(own.as_bytes())) {
            let cause =
                "was not written by a run, and may be one of the scene's own files, which would be written over";
            return Err(Failure::input(format!("{} {cause}; move it, or choose another name", path.display())));
        }
    }
    Ok(())
}
