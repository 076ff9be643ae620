# Completion for aieutil in tcsh. The program itself says what fits, so this file knows no words.
complete aieutil 'p/*/`aieutil __complete tcsh`/'
complete xbutil 'p/*/`aieutil __complete tcsh`/'
