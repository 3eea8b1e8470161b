//! What a release's archive holds.
#![cfg(unix)]

use crate::support::*;

#[test]
#[ignore = "needs Python"]
fn an_archive_has_the_notices_of_all_that_is_linked_in() {
    let folder = Folder::new();
    folder.write("carom", "a stand-in");
    let mut pack = folder.program(root().join("scripts/pack-program"));
    Run::of(
        pack.args(["carom", "out"])
            .envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")]),
    )
    .expect(0, &[]);
    Run::of(&mut folder.shell("tar -xzf out/carom-Linux-X64.tar.gz")).expect(0, &[]);
    assert_has(&folder.text("LICENSE-MIT"), "Permission");
    let notices = folder.text("LICENSE-THIRD-PARTY");
    let texts = [
        "Mozilla Public License",
        "Bitstream Vera",
        "UNICODE LICENSE",
        "Ragnar Groot Koerkamp",
    ];
    for text in texts.into_iter().chain([
        "\nsymphonia-core ",
        "\ntiny-skia ",
        "\nclap ",
        "\nopus-pure ",
    ]) {
        assert_has(&notices, text);
    }
}
