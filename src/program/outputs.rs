//! The files that `jostle run` writes. They are checked before the run, and after a failure all that can be kept is.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use super::common::has_extension;
use super::failure::{Failure, Outcome, tell};
use super::paths::refuse_twice;
use crate::Snapshot;
use crate::export::{ContactRecorder, Log, Moment, Recorder};
use crate::platform::atomic_file::{AtomicFile, CompleteFiles, free_name};
use crate::scene::Run;

#[derive(Debug, Args)]
pub struct Files {
    /// Write the first and the last step to a .csv, .npz, .pvd, .vtu, .usda or .usd file; may be given several times
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Write the contacts and their forces, in the same steps, to a .csv, .pvd or .vtu file; may be given several times
    #[arg(long, value_name = "FILE")]
    contacts: Vec<PathBuf>,
    /// Write every K-th step too
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    pub every: Option<u64>,
    /// Write energy, counts, flows and the loads on named bodies to a .csv file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The steps between the log's rows [default: those of --every, or 10]
    #[arg(long, value_name = "K", requires = "log", value_parser = value_parser!(u64).range(1..))]
    pub log_every: Option<u64>,
    /// Save the world at the end, and on Ctrl-C, SIGTERM or SIGHUP
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

enum Writer {
    States(Recorder),
    Contacts(ContactRecorder),
    Log(Box<Log>),
    /// A copy of an earlier file that cannot be added to.
    Copy(AtomicFile),
}

pub struct Outputs<'a> {
    files: &'a Files,
    writers: Vec<(PathBuf, Writer)>,
    /// The last steps that the log and the others have.
    logged: Option<u64>,
    written: Option<u64>,
}

impl Files {
    pub fn named(&self) -> impl Iterator<Item = &PathBuf> {
        self.out.iter().chain(&self.contacts).chain(&self.log).chain(&self.save)
    }

    /// Refuses, before any time is spent, what would fail at the end or write one file over another. The result is every
    /// file that the run would replace or remove.
    pub fn check(&self) -> Outcome<Vec<PathBuf>> {
        if let Some(log) = self.log.as_ref().filter(|log| !has_extension(log, "csv")) {
            return Err(Failure::input(format!("--log {}: the name must end in .csv", log.display())));
        }
        refuse_twice(self.named())?;
        // A .vtu file comes with a .pvd file of the same name.
        let series = |paths: &[PathBuf]| -> Vec<_> {
            let paths = paths.iter().filter(|path| has_extension(path, "vtu") || has_extension(path, "pvd"));
            paths.map(|path| path.with_extension("pvd")).collect()
        };
        for one in series(&self.out) {
            series(&self.contacts).iter().try_for_each(|other| refuse_twice([&one, other]))?;
        }
        // To open a pipe and close it again would end it for its reader.
        let is_file = |path: &&PathBuf| !path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        for path in self.save.iter().chain(&self.log).filter(is_file) {
            AtomicFile::create(path).map_err(Failure::writing(path))?;
        }
        let others_of = |(_, writer): (PathBuf, Writer)| match writer {
            Writer::States(recorder) => recorder.other_files(),
            Writer::Contacts(recorder) => recorder.other_files(),
            _ => Vec::new(),
        };
        let others: Vec<_> = self.recorders(is_file)?.into_iter().flat_map(others_of).collect();
        self.save.iter().try_for_each(|save| others.iter().try_for_each(|other| refuse_twice([other, save])))?;
        Ok(self.named().cloned().chain(others).collect())
    }

    fn recorders(&self, is_wanted: impl Fn(&&PathBuf) -> bool) -> Outcome<Vec<(PathBuf, Writer)>> {
        let created = |flag: &str, path: &PathBuf, writer: io::Result<Writer>| match writer {
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
                Err(Failure::input(format!("{flag} {}: {error}", path.display())))
            }
            other => Ok((path.clone(), other.map_err(Failure::writing(path))?)),
        };
        let states = self
            .out
            .iter()
            .filter(&is_wanted)
            .map(|path| created("--out", path, Recorder::create(path).map(Writer::States)));
        let contacts = self.contacts.iter().filter(&is_wanted);
        states
            .chain(
                contacts.map(|path| created("--contacts", path, ContactRecorder::create(path).map(Writer::Contacts))),
            )
            .collect()
    }
}

impl Writer {
    fn complete(self, path: &Path) -> Outcome<CompleteFiles> {
        match self {
            Self::States(recorder) => recorder.complete(),
            Self::Contacts(recorder) => recorder.complete(),
            Self::Log(log) => return Ok(log.complete()?),
            Self::Copy(file) => file.complete(),
        }
        .map_err(Failure::writing(path))
    }
}

impl<'a> Outputs<'a> {
    pub fn create(files: &'a Files, run: &mut Run) -> Outcome<Self> {
        let mut writers = files.recorders(|_| true)?;
        for path in files.log.iter() {
            writers.push((path.clone(), Writer::Log(Box::new(Log::create(path, run)?))));
        }
        Ok(Self { files, writers, logged: None, written: None })
    }

    pub fn has_steps(&self) -> bool {
        !(self.files.out.is_empty() && self.files.contacts.is_empty())
    }

    pub fn has_log(&self) -> bool {
        self.files.log.is_some()
    }

    /// For a resumed run: goes on with the files that are there, or keeps a copy of those that it cannot go on with.
    pub fn go_on(&mut self, run: &Run) -> Outcome {
        let (moment, mut copies) = (Moment { step: run.world.steps(), time: run.world.time() }, Vec::new());
        for (path, writer) in &mut self.writers {
            let goes_on = match writer {
                Writer::States(recorder) => recorder.go_on_from(moment),
                Writer::Contacts(recorder) => recorder.go_on_from(moment),
                Writer::Log(log) => {
                    log.go_on_from(moment).inspect(|&has_row| self.logged = has_row.then_some(moment.step))
                }
                Writer::Copy(_) => Ok(true),
            };
            if !goes_on.map_err(Failure::writing(path))? && path.is_file() && moment.step > 0 {
                let aside = free_name(path, "earlier");
                let copy = |mut file: AtomicFile| io::copy(&mut File::open(&*path)?, &mut file).map(|_| file);
                let file = AtomicFile::create(&aside).and_then(copy).map_err(Failure::writing(&aside))?;
                tell(format_args!("{} cannot be added to, and will be kept as {}", path.display(), aside.display()));
                copies.push((aside, Writer::Copy(file)));
            }
        }
        self.writers.extend(copies);
        Ok(())
    }

    /// A writer that fails is dropped, and the others are still written.
    fn write_each(&mut self, mut write: impl FnMut(&Path, &mut Writer) -> Outcome<Outcome>) -> Outcome {
        let mut outcome = Ok(());
        self.writers.retain_mut(|(path, writer)| {
            // What fails in reading the world leaves the file whole.
            let (is_whole, own) = write(path, writer).map_or_else(|error| (false, Err(error)), |read| (true, read));
            outcome = std::mem::replace(&mut outcome, Ok(())).and(own);
            is_whole
        });
        outcome
    }

    pub fn log(&mut self, run: &mut Run) -> Outcome {
        if self.logged.replace(run.world.steps()) == self.logged {
            return Ok(());
        }
        self.write_each(|_, writer| if let Writer::Log(log) = writer { sorted(log.write(run)) } else { Ok(Ok(())) })
    }

    pub fn write(&mut self, run: &mut Run, states: &Snapshot) -> Outcome {
        if self.written.replace(states.step()) == self.written {
            return Ok(());
        }
        self.write_each(|path, writer| match writer {
            Writer::States(recorder) => match recorder.read_wall_maps(&mut run.world) {
                Ok(()) => recorder.write(run, states).map(Ok).map_err(Failure::writing(path)),
                unread => sorted(unread),
            },
            Writer::Contacts(recorder) => sorted(recorder.write(run)),
            _ => Ok(Ok(())),
        })
    }

    /// If all is well, the new files replace the earlier ones together. Otherwise no earlier file is touched, and each new
    /// one that is whole goes beside it. `outcome` is that of the run.
    pub fn finish<T>(self, run: &mut Run, mut outcome: Outcome<T>) -> Outcome<T> {
        let save = |path: &PathBuf, run: &mut Run| {
            let bytes = run.to_bytes()?;
            let write = |mut file: AtomicFile| file.write_all(&bytes).and_then(|()| file.complete());
            AtomicFile::create(path).and_then(write).map_err(Failure::writing(path))
        };
        let saved = self.files.save.iter().map(|path| (path.clone(), false, save(path, run)));
        let others = self
            .writers
            .into_iter()
            .map(|(path, writer)| (path.clone(), matches!(writer, Writer::Copy(_)), writer.complete(&path)));
        let mut whole = Vec::new();
        for (path, is_copy, files) in saved.chain(others) {
            match files {
                Ok(files) => whole.push((path, is_copy, files)),
                Err(failure) => outcome = outcome.and(Err(failure)),
            }
        }
        if outcome.is_ok() {
            let mut all = CompleteFiles::default();
            whole.iter().for_each(|(.., files)| all.moves.extend_from_slice(&files.moves));
            all.outdated = whole.iter().flat_map(|(.., files)| files.outdated.clone()).collect();
            match all.commit() {
                Ok(()) => return outcome,
                Err(error) => outcome = Err(Failure::writing(Path::new("the results"))(error)),
            }
        }
        for (path, _, mut files) in whole.into_iter().filter(|(_, is_copy, files)| !is_copy && !files.moves.is_empty())
        {
            let place = files.spare_earlier(&path);
            if files.commit().is_ok() {
                tell(format_args!("kept {}, up to step {}", place.display(), run.world.steps()));
            }
        }
        outcome
    }
}

/// An error in writing is the outer one.
fn sorted(outcome: crate::Result<()>) -> Outcome<Outcome> {
    match outcome {
        Err(error @ crate::Error::Io { .. }) => Err(error.into()),
        other => Ok(other.map_err(Into::into)),
    }
}
