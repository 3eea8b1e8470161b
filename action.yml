name: carom test
description: Checks every frame of your carom scenes against their goldens, and uploads a report and a gallery.
inputs:
  scenes:
    description: A scene file, or a folder of them.
    default: scenes
  golden:
    description: The folder of goldens.
    default: tests/golden
  gallery:
    description: Whether to make a gallery of the scenes too.
    default: "true"
  title:
    description: The heading of the gallery.
    default: carom gallery
  deny-warnings:
    description: Whether a scene that gives a warning fails.
    default: "false"
  artifact:
    description: The name of the uploaded artifact. In a matrix, give each job its own.
    default: carom
runs:
  using: composite
  steps:
    - name: Install carom
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: cd "$GITHUB_ACTION_PATH" && bash scripts/install-on-runner "$REPOSITORY" "$REF"
    - name: Test
      shell: bash
      env:
        SCENES: ${{ inputs.scenes }}
        GOLDEN: ${{ inputs.golden }}
        STRICT: ${{ inputs.deny-warnings == 'true' && '--deny-warnings' || '' }}
      run: carom test $STRICT --golden="$GOLDEN" --junit output/junit.xml -- "$SCENES"
    - name: Make the gallery
      if: ${{ !cancelled() && inputs.gallery == 'true' }}
      shell: bash
      env:
        SCENES: ${{ inputs.scenes }}
        TITLE: ${{ inputs.title }}
      run: carom gallery --title="$TITLE" -- "$SCENES"
    - name: Upload
      if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        if-no-files-found: ignore
        path: |
          output/report
          output/gallery
          output/junit.xml
