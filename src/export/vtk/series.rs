//! A `.pvd` file, and the folder of the `.vtu` files that it lists.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::grid::{Grid, write_grid};
use crate::export::conventions;
use crate::export::earlier::{Moment, lines_after};
use crate::platform::atomic_file::{AtomicFile, CompleteFiles, folder_of, temporary_prefix};
use crate::{Settings, Up};

#[derive(Debug)]
pub struct Series {
    list: AtomicFile,
    list_path: PathBuf,
    /// The first part's last step alone, if a `.vtu` file was asked for.
    single: Option<AtomicFile>,
    folder: PathBuf,
    /// Where the steps' files wait until the end.
    staging: tempfile::TempDir,
    /// Each part's name, and its latest file.
    parts: Vec<(&'static str, String)>,
    up: Up,
    /// The files of a resumed run's earlier steps.
    kept: HashSet<String>,
}

const HEADER: &[u8] =
    b"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<VTKFile type=\"Collection\" version=\"1.0\"><Collection>\n";

fn escaped(text: &str) -> String {
    text.chars().map(|c| if "&<>\"'".contains(c) { format!("&#{};", u32::from(c)) } else { c.into() }).collect()
}

impl Series {
    pub fn create(path: &Path, parts: &[&'static str]) -> io::Result<Self> {
        let is_single = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vtu"));
        let list_path = if is_single { path.with_extension("pvd") } else { path.to_owned() };
        let mut list = AtomicFile::create(&list_path)?;
        list.write_all(HEADER)?;
        // XML has no way to write some letters, and the list must name the folder.
        let is_barred = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(is_barred, "_");
        let folder = path.with_file_name(format!("{stem}_steps"));
        if folder.symlink_metadata().is_ok() {
            let in_folder = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", folder.display()));
            tempfile::tempfile_in(&folder).map_err(in_folder)?;
        }
        Ok(Self {
            list,
            list_path,
            single: is_single.then(|| AtomicFile::create(path)).transpose()?,
            folder,
            staging: tempfile::Builder::new().prefix(&temporary_prefix()).tempdir_in(folder_of(path))?,
            parts: parts.iter().map(|&name| (name, String::new())).collect(),
            up: Up::Y,
            kept: HashSet::new(),
        })
    }

    /// The files that an earlier run left in the folder. Nothing else there is touched.
    fn earlier_steps(&self) -> Vec<PathBuf> {
        let is_step = |name: &str| {
            let parts = name.strip_suffix(".vtu").and_then(|stem| stem.split_once('_'));
            parts.is_some_and(|(part, number)| {
                self.parts.iter().any(|own| own.0 == part)
                    && number.len() >= 8
                    && number.bytes().all(|byte| byte.is_ascii_digit())
            })
        };
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        entries.filter(|entry| entry.file_name().to_str().is_some_and(is_step)).map(|entry| entry.path()).collect()
    }

    /// Lists the earlier steps that the list which is there has, and leaves their files.
    pub fn go_on_from(&mut self, moment: Moment) -> io::Result<bool> {
        let Some(lines) = lines_after(&self.list_path, HEADER)? else { return Ok(false) };
        for line in lines {
            let line = String::from_utf8(line?).unwrap_or_default();
            // The values of a line as `end_step` writes it.
            if let [time, _, _, file] = line.split('"').skip(1).step_by(2).collect::<Vec<_>>()[..]
                && time.parse().is_ok_and(|time: f64| time < moment.time)
            {
                self.kept.extend(file.rsplit('/').next().map(str::to_owned));
                writeln!(self.list, "{line}")?;
            }
        }
        Ok(true)
    }

    pub fn write(&mut self, part: usize, step: u64, settings: &Settings, grid: Grid) -> io::Result<()> {
        let (name, file) = &mut self.parts[part];
        (*file, self.up) = (format!("{name}_{step:08}.vtu"), settings.up());
        write_grid(&self.staging.path().join(file), settings, grid)
    }

    /// Lists each part's latest file for this time, s.
    pub fn end_step(&mut self, time: f64) -> io::Result<()> {
        let folder = escaped(&self.folder.file_name().unwrap_or_default().to_string_lossy());
        self.parts.iter().enumerate().filter(|(_, part)| !part.1.is_empty()).try_for_each(|(part, (name, file))| {
            writeln!(self.list, r#"<DataSet timestep="{time:?}" part="{part}" name="{name}" file="{folder}/{file}"/>"#)
        })
    }

    pub fn complete(mut self) -> io::Result<CompleteFiles> {
        writeln!(self.list, "</Collection></VTKFile>\n<!-- {} -->", conventions(self.up))?;
        let mut files = CompleteFiles::default();
        for entry in self.staging.path().read_dir()? {
            let entry = entry?;
            files.moves.push([entry.path(), self.folder.join(entry.file_name())]);
        }
        let stays = |name: &str| self.kept.contains(name) || self.staging.path().join(name).exists();
        let is_rewritten = |step: &PathBuf| step.file_name().and_then(|name| name.to_str()).is_some_and(stays);
        files.outdated = self.earlier_steps().into_iter().filter(|step| !is_rewritten(step)).collect();
        files.add(self.list.complete()?);
        if let Some(mut single) = self.single {
            if !self.parts[0].1.is_empty() {
                io::copy(&mut File::open(self.staging.path().join(&self.parts[0].1))?, &mut single)?;
            }
            files.add(single.complete()?);
        }
        files.folders.push(self.staging);
        Ok(files)
    }

    pub fn other_files(&self) -> Vec<PathBuf> {
        self.single.iter().map(|_| self.list_path.clone()).chain(self.earlier_steps()).collect()
    }
}
