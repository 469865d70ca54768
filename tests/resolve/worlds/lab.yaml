# A research pipeline, asked about in hurried chat. Model-written and model-labelled.
programs: {python3: Python 3.12.4, uv: uv 0.4.18, ffmpeg: ffmpeg version 7.0.1 Copyright (c) 2000-2024, sqlite3: 3.45.1 2024-01-30, rg: ripgrep 14.1.0}
files:
  .hermes/memories/MEMORY.md: |
    Jupyter runs on port {open}; the MLflow UI is on {closed}.
    §
    Decision: Parquet rather than CSV for the feature store. CSV lost the dtypes and was 9x larger.
    §
    Mixed precision was attempted in March and gave NaN losses after epoch 3.
    §
    Python 3.10 is the system python.
    §
    Raw recordings live on the NAS under /mnt/birds/raw.
    §
    The paper deadline is 14 May.
    §
    Switched from librosa to torchaudio to get GPU resampling.
    §
    GPU quota is 4 A100s, shared with the vision group.
  .hermes/memories/USER.md: |
    Dr. Amara Okafor, she/her. Ecologist, not a programmer: explain jargon.
    §
    Prefers tables over prose for results, and metric units.
    §
    Reply in British English.
    §
    Do not message her before 9am.
  .hermes/memories/checkpoints/2.md: |
    Finished labelling the owl subset and retrained the baseline (F1 0.81).
    Next: run the ablation on window size.
  .hermes/memories/SESSION_RECOVERY.md: |
    The session was interrupted while exporting spectrograms; 412 of 900 were written.
  wiki/concepts/mel-spectrogram.md: |
    ---
    title: Mel spectrogram
    updated: 2026-01-04
    ---
    A mel spectrogram warps frequency onto a perceptual scale using triangular filters.
  project/README.md: |
    # birdsong
    Classifies bird calls from field recordings.

    To train a model, run `uv run train.py --config params.toml`.

    Evaluation uses five-fold cross-validation, split by recording site.

    | Flag | Meaning |
    |---|---|
    | `--resume` | Continue from the newest weights |
    | `--dry` | Load one batch and stop |
  project/docs/data.md: |
    # Data
    Location coordinates of endangered species are sensitive and must be rounded to 10 km before sharing.
  project/params.toml: |
    [train]
    batch_size = 48
    learning_rate = 0.0003
    [audio]
    sample_rate = 22050
  project/train.py: "print('training')\n"
  project/notebooks/explore.txt: "scratch\n"
questions: |
  ffmpeg there? | live | 7.0.1
  got uv? | live | 0.4.18
  is ripgrep on the path | live | 14.1.0
  do i have cargo | live | not installed
  python version? | live | 3.12.4
  what python is this | live | 3.12.4
  sqlite version pls | live | 3.45.1
  what cuda version is on the cluster | | -
  jupyter port? | live | {open}
  is jupyter up | live | {open}
  is port {open} free | live | listening
  tensorboard port? | live | -
  show me params.toml | live | batch_size
  cat train.py | live | training
  whats the batch size rn | live | 48
  current learning rate? | live | 0.0003
  what's the sample rate in params.toml | live | 22050
  whats the dropout set to | live | -
  does train.py exist | live | train.py
  repo layout? | live | notebooks
  list the files here | live | params.toml
  box ok? | live
  how much disk space is left | live | free
  why parquet | memory | dtypes
  why not csv? | memory | dtypes
  how come we dropped librosa | memory | gpu resampling
  remind me why we're on torchaudio | memory | gpu resampling
  why jupyter | memory | -
  why did we go with five-fold | memory | -
  ever tried mixed precision? | memory | nan
  did we try gradient clipping | memory | -
  have we experimented with mixed batch sizes | memory | -
  how does she like results shown | memory | tables
  metric or imperial? | memory | metric
  what language should i reply in | memory | british
  user's pronouns? | memory | she/her
  what are her preferences | memory | tables
  does she prefer dark mode | memory | -
  progress today? | memory | owl
  what got done | memory | owl
  what's next | memory | ablation
  where were we | memory | spectrograms
  what happened at the end of last session | memory | interrupted
  what was that last command | session
  what did u just change | session
  what was she asking for exactly | session
  how to train a model | docs | uv run train.py
  what does --resume do | docs | newest weights
  how does evaluation work | docs | five-fold
  what is a mel spectrogram | docs | triangular
  how to export a model to onnx | docs | -
  any privacy concerns with sharing coordinates | docs | rounded
  where are the raw recordings | | /mnt/birds/raw
  where are the processed recordings | | -
  when's the paper due | | 14 may
  when is the grant deadline | | -
  how many gpus do we get | | 4 a100
  who runs the vision group | | -
  how big is the feature store | | -
  what's the baseline f1 | | 0.81
  can i still trust the memory about python 3.10 | live | 3.12.4
  training keeps crashing, why | live | -
