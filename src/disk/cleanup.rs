//! Scratch files and child processes, none of which outlives a failure or an interruption.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::{Arc, Mutex, RwLock, Weak};

use carom_base::sync::lock;

static SCRATCH_FILES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static CHILDREN: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());
/// Shared while a scratch file or child is made or let go, and taken for good by [`abandon_work`].
static RUNNING: RwLock<()> = RwLock::new(());

/// Ends every child and removes every scratch file. Threads that go on to touch either wait for ever, so the caller
/// must exit.
pub fn abandon_work() {
    std::mem::forget(RUNNING.write());
    for child in lock(&CHILDREN).iter().filter_map(Weak::upgrade) {
        end(&mut lock(&child));
    }
    for path in lock(&SCRATCH_FILES).iter() {
        let _ = fs::remove_file(path);
    }
}

fn end(child: &mut Child) {
    // Either fails only if the child has already gone.
    let _ = child.kill();
    let _ = child.wait();
}

/// A child process that is ended when this is dropped, or the program interrupted.
pub struct Guarded(pub Arc<Mutex<Child>>);

impl Guarded {
    pub fn spawn(command: &mut std::process::Command) -> io::Result<Guarded> {
        // In a group of its own the child does not get the terminal's Ctrl-C, and so cannot fail first.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(
                command,
                CREATE_NEW_PROCESS_GROUP,
            );
        }
        let _running = RUNNING.read();
        let child = Arc::new(Mutex::new(command.spawn()?));
        let mut children = lock(&CHILDREN);
        children.retain(|child| child.strong_count() > 0);
        children.push(Arc::downgrade(&child));
        Ok(Guarded(child))
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        end(&mut lock(&self.0));
    }
}

/// A file that is removed when this is dropped, or the program interrupted.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn create(path: &Path) -> io::Result<(Scratch, File)> {
        let _running = RUNNING.read();
        let file = File::options()
            .read(true)
            .write(true)
            .create_new(true)
            .open(path)?;
        lock(&SCRATCH_FILES).insert(path.to_owned());
        Ok((Scratch(path.to_owned()), file))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn keep_as(&self, place: &Path) -> io::Result<()> {
        let _running = RUNNING.read();
        fs::rename(&self.0, place)?;
        lock(&SCRATCH_FILES).remove(&self.0);
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _running = RUNNING.read();
        if lock(&SCRATCH_FILES).contains(&self.0) {
            let _ = fs::remove_file(&self.0);
            lock(&SCRATCH_FILES).remove(&self.0);
        }
    }
}
