# A podcast's tooling, asked about as if by voice, without punctuation. Model-written and model-labelled.
programs: {ffmpeg: ffmpeg version 6.1.1, sox: "sox:      SoX v14.4.2", node: v18.20.2, hugo: hugo v0.125.4-cc3574ef linux/amd64, rclone: rclone v1.66.0}
files:
  .hermes/memories/MEMORY.md: |
    The preview site is served on port {open} by hugo.
    §
    Episodes are mastered to -16 LUFS because Apple recommends it.
    §
    Went with Opus for the archive, as it halves the storage of MP3.
    §
    We tried automatic filler word removal and it clipped the ends of sentences.
    §
    New episodes come out on Tuesday at 06:00.
    §
    The intro music is licensed from Lowtide Audio until 2027.
    §
    Transcripts are saved in ~/Podcast/transcripts on the studio Mac.
    §
    Guests record on Riverside.
  .hermes/memories/USER.md: |
    Marcus is dyslexic, so keep paragraphs short and avoid italics.
    §
    He likes a casual tone.
    §
    He does not want to be shown code unless he asks.
  .hermes/memories/checkpoints/f.md: |
    Edited episode 57 and drafted its show notes. Still need to get the sponsor read approved.
  .hermes/memories/SESSION_RECOVERY.md: |
    We stopped after the RSS feed failed validation on a missing enclosure length.
  project/README.md: |
    # Night Shift
    ## Publishing an episode
    Drop the WAV in `inbox/` and run `./publish.sh 57`.
    ## Chapters
    Chapters are read from marker labels and written into the MP3 as ID3 frames.
  project/SECURITY.md: |
    The hosting token is kept in the system keychain, never in a script.
  project/site.yaml: "title: Night Shift\nepisodes_per_page: 12\nexplicit: true\n"
  project/inbox/notes.txt: "ask about the bees\n"
questions: |
  um is sox installed on this thing | live | 14.4.2
  does this computer have rclone | live | 1.66.0
  do i even have ffmpeg | live | 6.1.1
  is pandoc installed or do i have to get it | live | not installed
  which version of hugo have i got | live | 0.125.4
  tell me what node version this is | live | 18.20.2
  what port is the preview site on | live | {open}
  is the preview site up right now | live | {open}
  what does site.yaml say | live | episodes_per_page
  open inbox/notes.txt and read it to me | live | bees
  how many episodes per page is it set to | live | 12
  what folders do i have in this project | live | inbox
  is my computer ok | live
  why do we master to minus 16 lufs | memory | apple
  why did we go with opus again | memory | halves
  why do guests record on riverside | memory | -
  why tuesday | memory | -
  did we ever try removing filler words automatically | memory | clipped
  have we tried video episodes | memory | -
  what tone do i like | memory | casual
  should you show me code | memory | unless he asks
  how should you format things for marcus | memory | paragraphs short
  what microphone do i like | memory | -
  what did we get done today | memory | episode 57
  what do we still need to do | memory | sponsor read
  where did we stop last time | memory | rss feed
  what did you just say | session
  no what i meant was the other thing what did i actually ask | session
  how do i publish an episode | docs | publish.sh
  how do chapters work | docs | id3
  how do i delete an episode | docs | -
  how does riverside work | docs | -
  is it safe to put the hosting token in a script | docs | keychain
  when do new episodes come out | | tuesday
  when does the intro music license run out | | 2027
  who composed the intro music | | -
  how long is the intro music | | -
  where are the transcripts | | podcast/transcripts
  where are the show notes | | -
  who is the sponsor | | -
  how many episodes are there | | -
  how many listeners do we have | | -
  is what you remember about the preview site still right | live | {open}
