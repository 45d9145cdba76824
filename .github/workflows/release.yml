# Packs the server, the library and the Godot addon for Linux, Windows and macOS. A tag makes a draft release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  debian:
    name: Linux, and Windows with MinGW
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: scripts/package
      - run: scripts/package-windows
      - uses: actions/upload-artifact@v4
        with:
          name: debian
          path: build/packages/statescope*
          if-no-files-found: error

  native:
    name: ${{ matrix.preset }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { preset: msvc, runner: windows-2022 }
          - { preset: macos, runner: macos-26 }
    env:
      PRESET: ${{ matrix.preset }}
      VCPKG_ROOT: ${{ github.workspace }}/build/vcpkg
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: build/vcpkg
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: cmake --preset "$PRESET"
      - run: cmake --build "build/$PRESET" --config Release --parallel 3
      - name: Record the traffic light
        working-directory: build/${{ matrix.preset }}/bin
        run: |
          ./statescope record -o run.statescope -- ./traffic_light --seconds 10
          ./statescope history north -r run.statescope | grep Orange
      - run: cpack --config "build/$PRESET/CPackConfig.cmake" -C Release -B build/packages
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.preset }}
          path: build/packages/statescope*
          if-no-files-found: error

  draft:
    needs: [debian, native]
    # One system's failure does not hold back the packages of the others.
    if: ${{ !cancelled() && needs.debian.result == 'success' && github.ref_type == 'tag' }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: packages
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packages/* --draft --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
