//! The wiki's files as the index sees them. Symbolic links are never followed.

use std::fs::{self, Metadata};
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::page::{self, Page, names};

const SEARCHED: [&str; 2] = ["wiki", "procedures"];

/// Changes whenever the file at a path does. Zero stands for no file.
pub type Stamp = u64;

pub struct File {
    pub path: String,
    pub stamp: Stamp,
    pub size: u64,
}

/// A folder's stamp changes when a file in it comes or goes, but not on an edit in place.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Folder(pub String, pub Stamp);

/// Calls `visit` with the path, stamp and size of every page, and returns the folders.
pub fn walk(wiki: &Path, mut visit: impl FnMut(&str, Stamp, u64)) -> Vec<Folder> {
    let mut folders = Vec::new();
    let mut waiting = SEARCHED.map(str::to_owned).to_vec();
    while let Some(folder) = waiting.pop() {
        let location = wiki.join(&folder);
        let metadata = fs::symlink_metadata(&location);
        let own_stamp = metadata.as_ref().map_or(0, |metadata| stamp(&folder, metadata));
        match metadata.map(|metadata| metadata.is_dir().then(|| fs::read_dir(&location))) {
            Err(_) => {}
            // A link or an unreadable folder. As a broken page, it gets named to the user.
            Ok(None | Some(Err(_))) => visit(&folder, own_stamp, 0),
            Ok(Some(Ok(entries))) => {
                let mut path = format!("{folder}/");
                for entry in entries.flatten() {
                    let Ok(metadata) = entry.metadata() else { continue };
                    let name = entry.file_name();
                    let name = name.to_string_lossy();
                    path.replace_range(folder.len() + 1.., &name);
                    if name.starts_with('.') {
                        continue;
                    } else if metadata.is_dir() {
                        waiting.push(path.clone());
                    } else if names::is_markdown(&name) || (metadata.is_symlink() && !name.contains('.')) {
                        visit(&path, stamp(&path, &metadata), metadata.len());
                    }
                }
            }
        }
        folders.push(Folder(folder, own_stamp));
    }
    folders.sort_by(|one, other| one.0.cmp(&other.0));
    folders
}

pub fn current_stamp(wiki: &Path, path: &str) -> Stamp {
    fs::symlink_metadata(wiki.join(path)).map_or(0, |metadata| stamp(path, &metadata))
}

pub fn load(wiki: &Path, path: &str) -> Page {
    read(wiki, path).map_or_else(|cause| Page::broken(path, &cause), |bytes| Page::parse(path, &bytes))
}

/// The bytes of a file that `walk` has listed.
pub fn read(wiki: &Path, path: &str) -> Result<Vec<u8>, String> {
    let location = wiki.join(path);
    let unreadable = |error: std::io::Error| format!("cannot be read: {error}");
    let metadata = fs::symlink_metadata(&location).map_err(unreadable)?;
    if metadata.is_symlink() {
        return Err("is a symbolic link, which lorehook does not follow".into());
    } else if !metadata.is_file() {
        return Err("is neither a plain file nor a folder that can be read".into());
    } else if metadata.len() > page::MAX_BYTES {
        return Err(format!("is larger than {} MiB; split it", page::MAX_BYTES >> 20));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    fs::File::open(location).and_then(|file| file.take(page::MAX_BYTES).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}

fn stamp(path: &str, metadata: &Metadata) -> Stamp {
    // The change time also moves when a tool puts the old modification time back.
    #[cfg(unix)]
    let time = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime(), metadata.ctime_nsec(), metadata.mtime(), metadata.mtime_nsec())
    };
    #[cfg(not(unix))]
    let time = metadata.modified().ok();
    xxh3_64_with_seed(
        path.as_bytes(),
        std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, (time, metadata.len())),
    )
}
