//! Reading traces from disk, which may be far larger than the memory.

use std::{
    fs::{self, File},
    io::{self, BufRead, Read},
    iter,
    path::{Path, PathBuf},
};

use super::{
    files::{self, TRACE_ENDING, decode_stream, io_error},
    folder::has_ending,
};
use crate::{
    game::{Error, limits},
    trace::{LineCount, Loaded, Loader},
};

/// The bytes of memory that traces share when they are only read. Learning needs a few hundred MB beside them.
pub const MEMORY: usize = 420 << 20;

pub fn load(path: &Path, loader: Loader) -> Result<Loaded, Error> {
    let (name, in_file) = (files::stem(path), |error: Error| error.in_file(path.display()));
    let loaded = match fs::metadata(path).ok().filter(fs::Metadata::is_file) {
        Some(file) => {
            files::limit_of(path).check(file.len().try_into().unwrap_or(usize::MAX)).map_err(in_file)?;
            let (open, unread) = (|| File::open(path).map(decode_stream), |error| io_error(path, "read", &error));
            let (count, mut input) = (open().and_then(count_lines).map_err(unread)?, open().map_err(unread)?);
            let lines = iter::from_fn(|| next_line(&mut input, count.line_end()).map_err(unread).transpose());
            loader.load(&name, count, lines)
        }
        // A pipe cannot be read twice.
        None => files::read_text(path).and_then(|text| loader.load_text(&name, &text)),
    };
    let Loaded { trace, problems, cut, is_thinned } = loaded.map_err(in_file)?;
    Ok(Loaded { trace, problems: problems.into_iter().map(in_file).collect(), cut: cut.map(in_file), is_thinned })
}

fn count_lines(mut input: impl BufRead) -> io::Result<LineCount> {
    let mut count = LineCount::default();
    while let bytes @ [_, ..] = input.fill_buf()? {
        count.add(bytes);
        let length = bytes.len();
        input.consume(length);
    }
    Ok(count)
}

fn next_line(input: &mut impl BufRead, end: u8) -> io::Result<Option<Vec<u8>>> {
    let (mut line, most) = (Vec::new(), limits::LINE.most + "\r\n".len());
    let length = input.take(most as u64).read_until(end, &mut line)?;
    if line.pop_if(|last| *last == end).is_none() && length == most {
        input.skip_until(end)?;
    }
    Ok((length > 0).then_some(line))
}

/// For each of these files, the part of [`MEMORY`] that its size gives it.
pub fn shares(paths: &[impl AsRef<Path>]) -> Vec<usize> {
    /// A short file's changes may take a thousand times its size, and it is not to be thinned for a long one's sake.
    const LEAST_SIZE: f64 = 1e7;
    let size = |path: &Path| fs::metadata(path).map_or(0.0, |file| file.len() as f64).max(LEAST_SIZE);
    let sizes: Vec<f64> = paths.iter().map(|path| size(path.as_ref())).collect();
    let total: f64 = sizes.iter().sum();
    sizes.iter().map(|size| (MEMORY as f64 * size / total) as usize).collect()
}

/// These paths, with each folder replaced by the traces in it and in the folders below it, in the order of their names.
pub fn with_folders_opened(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut traces = Vec::new();
    for path in paths {
        let before = traces.len();
        if path.is_dir() {
            gather(path, &mut traces)?
        } else {
            traces.push(path.clone())
        }
        if traces.len() == before {
            let cause = format!("this folder has no file whose name ends in {TRACE_ENDING}");
            return Err(Error::new(cause).in_file(path.display()));
        }
    }
    Ok(traces)
}

fn gather(folder: &Path, traces: &mut Vec<PathBuf>) -> Result<(), Error> {
    let listed = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut listed = listed.map_err(|error| io_error(folder, "read", &error))?;
    listed.sort_by_key(fs::DirEntry::file_name);
    for item in listed.iter().filter(|item| !item.file_name().as_encoded_bytes().starts_with(b".")) {
        // A link to a folder is not followed, since it may lead back.
        if item.file_type().is_ok_and(|kind| kind.is_dir()) {
            gather(&item.path(), traces)?;
        } else if has_ending(&item.path(), TRACE_ENDING) {
            traces.push(item.path());
        }
    }
    Ok(())
}
