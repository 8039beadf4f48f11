#!/usr/bin/env bash
# Usage: tools/fetch_fonts.sh [DIR]
# Unpack the fonts that the shipped weights were trained on, a folder a package (default DIR:
# data/fonts), with those that only worksheets use in fonts-pages beside it, and icon fonts in icons.
# It needs Debian 12's apt, npm and fonttools, installs nothing, and fetches about 1 GB.
set -euo pipefail
mkdir -p "${1:-data/fonts}"
cd "${1:-data/fonts}"

debian() {
    local package=$1 folder=$2
    [ -d "$folder" ] && return
    apt-get download "$package"
    dpkg-deb --extract "$package"_*.deb "$folder"
    rm "$package"_*.deb
    find "$folder" ! -type d \( -type l -o ! -iname '*.[ot]t[fc]' \) -delete
}
for package in texlive-fonts-extra fonts-{noto-core,noto-cjk,noto-cjk-extra,urw-base35,dejavu-core,dejavu-extra} \
    fonts-{liberation2,lmodern,crosextra-carlito,sil-andika,comic-neue,symbola} \
    fonts-arphic-{ukai,uming,gbsn00lp,gkai00mp} fonts-{lxgw-wenkai,wqy-microhei,wqy-zenhei,smiley-sans,kiloji,seto} \
    fonts-{lobster,cabinsketch,dancingscript,kaushanscript,bebas-neue} \
    fonts-{dkg-handwriting,breip,bwht,femkeklaver,sjfonts,humor-sans,rufscript,kristi}; do
    debian "$package" "$package"
done
mkdir -p ../fonts-pages/nastaliq
debian fonts-hosny-amiri ../fonts-pages/amiri
debian fonts-kacst ../fonts-pages/kacst
find fonts-noto-core -name 'NotoNastaliq*' -exec cp {} ../fonts-pages/nastaliq \;

# Usage: from_npm PACKAGE FILE TARGET
from_npm() {
    npm pack --silent "$1" | xargs -I{} mv {} font.tgz
    tar --extract --to-stdout --file font.tgz "package/$2" >"$3"
    rm font.tgz
}

# Google Fonts, as Fontsource packs them.
google() {
    local folder=$1 subset=$2 name
    shift 2
    mkdir -p "$folder"
    for name; do
        [ -f "$folder/$name.ttf" ] && continue
        from_npm "@fontsource/$name@5" "files/$name-$subset-400-normal.woff" font.woff
        fonttools ttLib font.woff -o "$folder/$name.ttf"
        rm font.woff
    done
}
google hand latin annie-use-your-telescope architects-daughter bad-script caveat cedarville-cursive chilanka \
    covered-by-your-grace delicious-handrawn gaegu gloria-hallelujah gochi-hand handlee homemade-apple \
    indie-flower mansalva nanum-brush-script nanum-pen-script neucha oooh-baby reenie-beanie rock-salt \
    schoolbell sue-ellen-francisco swanky-and-moo-moo the-girl-next-door whisper yomogi
google hand chinese-simplified long-cang liu-jian-mao-cao
google ../fonts-pages/hand latin beth-ellen caramel coming-soon crafty-girls dawning-of-a-new-day east-sea-dokdo \
    gamja-flower give-you-glory grape-nuts gveret-levin hi-melody hurricane just-me-again-down-here \
    la-belle-aurore licorice loved-by-the-king mynerve nothing-you-could-do over-the-rainbow sedgwick-ave \
    single-day slackside-one solitreo square-peg sunshiney vujahday-script waiting-for-the-sunrise zeyada
google ../fonts-pages/school latin edu-nsw-act-foundation edu-qld-beginner edu-vic-wa-nt-beginner mali \
    marck-script playpen-sans short-stack
google hand-held-out latin kalam shadows-into-light patrick-hand ms-madi
google hand-held-out chinese-simplified zhi-mang-xing
google calligraphic latin alex-brush allura berkshire-swash cookie courgette damion grand-hotel great-vibes \
    pacifico parisienne pinyon-script rochester satisfy tangerine yellowtail
google calligraphic chinese-simplified ma-shan-zheng zcool-xiaowei
google print-held-out latin newsreader karla petrona italianno
google display latin abril-fatface alfa-slab-one allan amatic-sc audiowide bangers black-ops-one bowlby-one-sc \
    bubblegum-sans bungee bungee-shade calistoga caprasimo carter-one changa-one chewy cinzel-decorative coiny \
    creepster dela-gothic-one ewert finger-paint fredericka-the-great germania-one goldman iceberg jersey-10 \
    knewave lilita-one londrina-solid luckiest-guy medievalsharp modak monoton passion-one patua-one \
    permanent-marker poiret-one press-start-2p rammetto-one righteous saira-stencil-one shrikhand sigmar-one \
    silkscreen special-elite spicy-rice staatliches titan-one uncial-antiqua unifrakturmaguntia zen-dots
google display chinese-simplified zcool-kuaile zcool-qingke-huangyou

# Icon fonts, whose pictures the detector learns to pass over.
icons() { from_npm "$1" "$2" "../icons/${2##*/}"; }
mkdir -p ../icons
icons @mdi/font@7 fonts/materialdesignicons-webfont.ttf
icons @tabler/icons-webfont@3 dist/fonts/tabler-icons-outline.ttf
icons @tabler/icons-webfont@3 dist/fonts/tabler-icons-filled.ttf
icons @tabler/icons-webfont@3 dist/fonts/tabler-icons-200-outline.ttf
