# An observatory's pipeline, where questions change one word of a note. Model-written and model-labelled.
programs: {python3: Python 3.12.3, gcc: "gcc (Debian 12.2.0-14) 12.2.0", make: GNU Make 4.3}
files:
  .hermes/memories/MEMORY.md: |
    The dome controller is at localhost:{open}.
    §
    Raw frames are stored on the tape library; calibrated frames go to ~/data/cal.
    §
    Switched from FITS to Parquet for catalogues since queries were ten times faster.
    §
    The upload timeout is 90 seconds.
    §
    The maximum exposure is 600 seconds.
    §
    Attempted GPU stacking in March, but the driver crashed under load.
    §
    Weather alerts are sent to the #dome channel.
    §
    Priya approves telescope time requests.
    §
    The old scheduler was written in Perl.
    §
    We might move the archive to Glacier next year.
    §
    The mirror is cleaned every six weeks.
    §
    The guest network password is rotated on Fridays.
  .hermes/memories/USER.md: |
    Wants plots saved as SVG.
    §
    Prefers answers in British English.
    §
    Works from Tenerife.
  .hermes/memories/SESSION_RECOVERY.md: |
    The last session was cut off while reprocessing the June flats.
  .hermes/skills/astro/plate-solving/SKILL.md: |
    ---
    name: plate-solving
    description: Solve the astrometry of a frame
    ---
    # Plate solving
    Run `solve-field --downsample 2 frame.fits`. It matches star patterns against index files.
  project/README.md: |
    # skypipe
    ## Starting the pipeline
    Run `make run NIGHT=2026-01-01`.
    ## Dark subtraction
    The median of the ten nearest dark frames is subtracted from each image.
    ## Enabling debug logs
    Set `SKY_DEBUG=1`.
  project/pipeline.toml: |
    [stack]
    sigma = 3.5
    [upload]
    retries = 7
questions: |
  what port does the dome controller use | live | {open}
  what port does the camera controller use | live | -
  do we have gcc | live | 12.2.0
  which make version | live | 4.3
  where are raw frames stored | | tape library
  where are dark frames stored | | -
  how many raw frames are stored | | -
  why did we switch to Parquet | memory | faster
  why did we switch to HDF5 | memory | -
  when did we switch to Parquet | | -
  who decided on Parquet | | -
  what is the upload timeout | | 90 seconds
  what is the download timeout | | -
  what is the upload size limit | | -
  why is the upload timeout 90 seconds | | -
  what is the maximum exposure | | 600
  what is the minimum exposure | | -
  what is the default exposure | | -
  have we tried GPU stacking | memory | driver crashed
  have we tried CPU stacking | memory | -
  have we tried GPU plate solving | memory | -
  which GPU driver do we use | | -
  where do weather alerts go | | #dome
  where do disk alerts go | | -
  how often are weather alerts sent | | -
  who sends weather alerts | | -
  who approves telescope time requests | | priya
  who submits telescope time requests | | -
  who approves purchase requests | | -
  what language is the new scheduler written in | | -
  what language was the old scheduler written in | | perl
  why did we move the archive to Glacier | memory | -
  how often is the mirror cleaned | | six weeks
  how often is the mirror recoated | | -
  when was the mirror last cleaned | | -
  what is the mirror cleaned with | | -
  what is the guest network password | | -
  what format should plots be saved in | | svg
  where should plots be saved | | -
  what size should plots be | | -
  how did the last session end | memory | june flats
  how does plate solving work | docs | star patterns
  how do I start the pipeline | docs | make run
  how do I stop the pipeline | docs | -
  how does dark subtraction work | docs | median
  how does sky subtraction work | docs | -
  how do I enable debug logs | docs | SKY_DEBUG
  where are debug logs written | | -
  what is sigma set to in pipeline.toml | live | 3.5
