# shellcheck shell=bash
# The handout "scale" has subfolders, and an answer of a .cu file and a header.

SCALE_COURSE=$ROOT/tests/handouts/course
export HANDOUT=$SCALE_COURSE/exercises/scale SOLVED=$SCALE_COURSE/kernels/scale/solution
export ASSIGNMENT=$ROOT/tests/example-assignment

# use_scale: a copy in ./course, which a test may change.
use_scale() {
    cp -r "$SCALE_COURSE" course
    export CUTOR_COURSE=$PWD/course MINE=$CUTOR_WORKSPACE/scale
}

# change_lesson JQ_FILTER
change_lesson() {
    jq "$1" "$SCALE_COURSE/lessons/scale.json" >course/lessons/scale.json
}
