# A student's thesis, asked about late at night. Model-written and model-labelled.
programs: {pdflatex: pdfTeX 3.141592653-2.6-1.40.25, git: git version 2.44.1, python3: Python 3.12.1, pandoc: pandoc 3.1.11, gnuplot: gnuplot 6.0 patchlevel 0}
files:
  .hermes/memories/MEMORY.md: |
    The live preview is on port {open}.
    §
    Chose biblatex over natbib because the sources include Greek names.
    §
    Tried drawing the figures in TikZ and compile time went to six minutes.
    §
    The submission deadline is 30 September.
    §
    My supervisor is Professor Lindqvist.
    §
    Interview recordings are on the encrypted drive.
    §
    gnuplot is not installed.
  .hermes/memories/USER.md: |
    Wants blunt feedback in plain prose, without bullet points.
    §
    Writes in American English and uses the Oxford comma.
  .hermes/memories/checkpoints/p.md: |
    Rewrote the methods chapter and redid figure 3. Still need to write the abstract.
  .hermes/memories/SESSION_RECOVERY.md: |
    Stopped in the middle of fixing broken citations in chapter 4.
  project/README.md: |
    # Thesis
    ## Compiling
    Run `latexmk -pdf main.tex`.
    ## Word count
    The word count skips captions, tables and the bibliography.
  project/SECURITY.md: |
    Participants' names must never appear in the text or in commits.
  project/meta.yaml: "title: Tides and Towns\nword_limit: 40000\n"
  project/chapters/intro.txt: "Harbours shape their towns.\n"
questions: |
  ugh do I have pandoc | live | 3.1.11
  is gnuplot installed or what | live | 6.0
  please say git is installed | live | 2.44.1
  is julia on my laptop | live | not installed
  what python version do I have again | live | 3.12.1
  which version of biblatex is this | live | -
  what port was the preview on | live | {open}
  what's in meta.yaml | live | tides and towns
  what does chapters/intro.txt say so far | live | harbours
  what's the word limit set to | live | 40000
  what files do I even have in here | live | chapters
  is my laptop ok | live
  why did I pick biblatex | memory | greek names
  why am I not using natbib | memory | greek names
  why did I choose this supervisor | memory | -
  did I already try TikZ | memory | six minutes
  did I try Inkscape for the figures | memory | -
  how do I like my feedback | memory | blunt
  do I want bullet points | memory | without bullet
  what citation style do I prefer | memory | -
  what did I get done today | memory | methods chapter
  what do I still have to do | memory | abstract
  where did I leave off | memory | broken citations
  what did you just edit | session
  what did I mean by that comment | session
  how do I compile this | docs | latexmk
  how does the word count work | docs | captions
  how do I submit | docs | -
  how do I add a figure | docs | -
  is it a privacy problem to use participants' names | docs | never appear
  when is the submission deadline | | 30 september
  when is the viva | | -
  who is my supervisor | | lindqvist
  who is my examiner | | -
  where are the interview recordings | | encrypted drive
  how many interviews did I record | | -
  how long is the methods chapter | | -
  is that gnuplot note still right | live | stale
