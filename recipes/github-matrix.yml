# Renders a scene on eight GitHub runners, and joins the parts. Copy it to .github/workflows/ and set SCENE.
# It builds carom from the repository that it runs in; elsewhere, use `cargo install --locked --git URL`.
name: render
on: workflow_dispatch
env:
  SCENE: scenes/ring-escape.toml
  OUT: film.mp4
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v7
      - run: sudo apt-get update && sudo apt-get install --yes ffmpeg
      - run: cargo install --locked --path .
      - run: carom render "$SCENE" -o "$OUT" --shard ${{ matrix.shard }}/8
      - uses: actions/upload-artifact@v7
        with:
          name: part-${{ matrix.shard }}
          path: ${{ env.OUT }}.parts
  join:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: sudo apt-get update && sudo apt-get install --yes ffmpeg
      - run: cargo install --locked --path .
      - uses: actions/download-artifact@v8
        with:
          pattern: part-*
          merge-multiple: true
          path: ${{ env.OUT }}.parts
      - run: carom join "$SCENE" -o "$OUT"
      - uses: actions/upload-artifact@v7
        with:
          name: film
          path: ${{ env.OUT }}
