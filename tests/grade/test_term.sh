#!/usr/bin/env bash
# Due dates, penalties, adjustments, regrading one student, and the feedback's zip.
# shellcheck source=tests/grade/common.sh
. "$(dirname "$0")/common.sh"

# The zones are spelled out, so that the tests need no time zone database.
BERLIN=CET-1CEST,M3.5.0,M10.5.0/3
export TZ=UTC

# attempt USER TIME [FILE [NAME]]: in a download from Blackboard.
attempt() {
    put "in/Lab_$1_attempt_$2_${4:-count-evens.cu}" "${3:-$RIGHT}"
}

two_students() {
    put in/ada/count-evens.cu "$RIGHT"
    put in/bo/count-evens.cu "$HALF"
}

# refused TEXT OPTION...: the run ends with that error, and has judged nothing.
refused() {
    run "$CUTOR" grade in --out refused "${@:2}"
    need_sandbox
    expect_status 2
    expect_stderr "$1"
    [ ! -e refused/.cutor-1/results ] && [ ! -e refused/.cutor-1/term.json ]
}

zip_names() {
    python3 -c 'import sys, zipfile; print(*zipfile.ZipFile(sys.argv[1]).namelist(), sep="|")' "$1"
}

test_late_work_loses_a_share_for_each_day_begun() {
    attempt ada 2031-03-04-23-59-00
    attempt bo 2031-03-04-23-59-01
    attempt cy 2031-03-06-00-00-00
    attempt di 2031-05-01-00-00-00
    attempt ed 2031-03-05-10-00-00 "$HALF"
    grade in --due 2031-03-04T23:59 --late-penalty 10/day
    expect_points ada=3 bo=2.7 cy=2.4 di=0 ed=0.9
    expect_grades '.students[2] | [.late, .raw_points, .penalty, .adjustment]' '[true,3,0.6,0]'
    expect_in out/feedback/cy.txt "2 days late: handed in 2031-03-06T00:00:00+00:00"
    expect_in out/feedback/cy.txt "Points earned: 3 Late penalty of 20%: -0.6"
    cp out/grades.json first.json
    TZ=$BERLIN grade in
    cmp first.json out/grades.json
    grade in --late-penalty 50%
    expect_points ada=3 bo=1.5 cy=1.5 di=1.5 ed=0.5
    grade in --due 2031-03-05
    expect_points ada=3 bo=3 cy=1.5 di=1.5 ed=1
    grade in --due none
    expect_points ada=3 bo=3 cy=3 di=3 ed=1
    expect_told "nothing is marked as late"
}

test_a_day_ends_at_the_same_time_on_the_clock() {
    # The clocks go back on 26 October 2031, which has 25 hours.
    attempt ada 2031-10-26-23-30-00
    attempt bo 2031-10-27-00-30-00
    attempt cy 2031-10-25-23-58-00
    TZ=$BERLIN grade in --due 2031-10-25T21:59Z --late-penalty 10/day
    expect_points ada=2.7 bo=2.4 cy=3
    expect_told "due 2031-10-25T23:59:00+02:00"
}

test_a_resubmission_is_late_only_if_it_changed() {
    attempt ada 2031-03-04-10-00-00
    attempt ada 2031-03-06-10-00-00
    attempt bo 2031-03-04-10-00-00 "$HALF"
    attempt bo 2031-03-06-10-00-00
    grade in --due 2031-03-04 --late-penalty 50
    expect_points ada=3 bo=1.5
    expect_told "with --ignore (1): bo: count-evens"
    grade in --ignore 'Lab_bo_attempt_2031-03-06*'
    expect_points ada=3 bo=1
}

test_an_answer_of_several_files_is_as_late_as_its_last() {
    local solved=$ROOT/tests/handouts/course/kernels/scale/solution
    export CUTOR_COURSE=$ROOT/tests/handouts/course
    attempt ada 2031-03-04-10-00-00 "$solved/src/scale.cu" scale.cu
    attempt ada 2031-03-06-10-00-00 "$solved/include/step.cuh" step.cuh
    attempt bo 2031-03-04-10-00-00 "$solved/src/scale.cu" scale.cu
    attempt bo 2031-03-04-10-00-00 "$solved/include/step.cuh" step.cuh
    grade in --due 2031-03-04 --late-penalty 10/day
    expect_points ada=1.6 bo=2
    cp -r out before
    grade in --student bo
    diff -r -x .cutor-1 -x summary.txt -x index.html before out
}

test_each_lesson_keeps_its_own_rules() {
    use_example
    cp course/exercises/{count-evens,second}.cu
    cp -r course/kernels/{count-evens,second}
    jq '.id = "second"' course/lessons/count-evens.json >course/lessons/second.json
    attempt ada 2031-03-05-10-00-00
    attempt ada 2031-03-13-10-00-00 "$HALF" second.cu
    printf 'id,lesson,change\nada,count-evens,-1\n' >first.csv
    printf 'id,lesson,change\nada,second,0.1\n' >second.csv
    grade in --lesson count-evens --due 2031-03-04 --late-penalty 10/day --adjust first.csv
    grade in --lesson second --due 2031-03-11 --adjust second.csv
    expect_points ada=0.9
    grade in
    expect_grades '[.students[0].lessons[].points]' '[1.7,0.9]'
    grade in --due second=2031-03-13 --late-penalty count-evens=none
    expect_grades '[.students[0].lessons[].points]' '[2,1.1]'
}

test_canvas_marks_what_is_late() {
    put in/ada_LATE_101_9001_count-evens.cu "$RIGHT"
    put in/bo_LATE_102_9002_count-evens.cu "$RIGHT"
    put in/núñez_103_9003_count-evens-1.cu "$RIGHT"
    refused "has no times of handing in" --due 2031-03-04
    refused "without saying by how many days" --late-penalty 10/day
    printf 'id,lesson,due\n102,count-evens,2031-03-09\n' >adjust.csv
    grade in --late-penalty 10 --adjust adjust.csv
    expect_points ada_101=2.7 bo_102=3 núñez_103=3
    expect_told "count as on time (1): bo_102"
    expect_in out/feedback/bo_102.txt "extension until 2031-03-09"
    expect_equal "$(zip_names out/feedback.zip)" \
        "ada_LATE_101_9001_feedback.txt|bo_LATE_102_9002_feedback.txt|núñez_103_9003_feedback.txt"
    python3 -m zipfile -e out/feedback.zip unpacked
    cmp unpacked/bo_LATE_102_9002_feedback.txt out/feedback/bo_102.txt
}

test_moodles_worksheet_has_the_times() {
    put "in/Ana Li_501_assignsubmission_file/src/count-evens.cu" "$RIGHT"
    put "in/Bo Ek_502_assignsubmission_file_/count-evens.cu" "$RIGHT"
    put sheet.csv <<'END'
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)
Participant 501,Ana Li,Submitted for grading - 1 day 2 hours late,,30,"Thursday, 6 March 2031, 2:07 AM"
Participant 502,Bo Ek,Submitted for grading,,30,"Tuesday, 4 March 2031, 9:07 PM"
END
    grade in --gradebook sheet.csv --late-penalty 10/day
    expect_in out/gradebook.csv "late,24,30"
    grade in
    expect_points "Ana Li_501=2.4" "Bo Ek_502=3"
    grade in --due "2031-03-04 21:00"
    expect_points "Ana Li_501=2.4" "Bo Ek_502=2.7"
    expect_equal "$(zip_names out/feedback.zip)" \
        "Ana Li_501_assignsubmission_file/feedback.txt|Bo Ek_502_assignsubmission_file_/feedback.txt"
}

test_an_extension_is_for_a_student_or_a_team() {
    put in/submission_1/count-evens.cu "$RIGHT"
    put in/submission_metadata.yml <<'END'
submission_1:
  :submitters:
  - {":name": Ada, ":sid": '007', ":email": ada@example.edu}
  - {":name": Bo, ":sid": '008'}
  :created_at: 2031-03-04 21:07:55.123456000 -08:00
  :history:
  - :created_at: 2031-03-01 00:00:00.000000000 Z
END
    printf 'id,lesson,due\n7,count-evens,2031-03-05 06:00\n' >adjust.csv
    grade in --due 2031-03-04 --late-penalty 10 --adjust adjust.csv
    expect_points Ada_007=3 Bo_008=2.7
    expect_told "Bo_008, in a team with Ada_007"
    sed -i s/^7/submission_1/ adjust.csv
    grade in
    expect_told "changed after they were read"
    grade in --adjust adjust.csv
    expect_points Ada_007=3 Bo_008=3
}

test_adjustments_are_shown_and_remembered() {
    attempt ada 2031-03-06-10-00-00
    attempt bo 2031-03-06-10-00-00 "$HALF"
    attempt cy 2031-03-04-10-00-00 "$HALF" report.pdf
    attempt di 2031-03-04-10-00-00 "$HALF"
    put adjust.csv <<'END'
id,lesson,points,change,comment
ada,count-evens,,+0.5,"Appeal granted, in part"
bo,count-evens,2,,
cy,count-evens,2.5,,Graded on paper
di,count-evens,,-4,
END
    grade in --due 2031-03-04 --late-penalty 50 --adjust adjust.csv
    rm adjust.csv
    grade in
    expect_grades '[.students[].lessons[] | [.raw_points, .penalty, .adjustment, .points]]' \
        '[[3,1.5,0.5,2],[1,0,1,2],[0,0,2.5,2.5],[1,0,-1,0]]'
    expect_in out/feedback/ada.txt "instructor: +0.5 Your instructor's comment: Appeal granted, in part"
    expect_in out/feedback/cy.txt "set the points to 2.5"
    rm in/*_di_*
    grade in
    expect_told "were not applied (1): adjust.csv:5:"
    grade in --adjust none
    expect_points ada=1.5 bo=0.5 cy=null
    expect_told "no longer count, because --adjust replaced them (4)"
}

test_adjustments_read_the_same_from_any_spreadsheet() {
    two_students
    printf '\xEF\xBB\xBFAppeals, lab 3\r\n;;;\r\nName;LESSON;Id; Change \r\n;;;\r\nB;Count_Evens;BO;0,25\r\nA;count-evens;ada;\r\n' >a.csv
    printf 'id\tlesson\tchange\nbo\tcount-evens\t0.25\n' | iconv -t UTF-16 >b.csv
    printf 'id,lesson,points\n\nbo,count-evens,"1,25"' >c.csv
    for file in a.csv b.csv c.csv; do
        grade in --adjust "$file"
        expect_points ada=3 bo=1.25
    done
}

test_bad_rules_are_refused_before_anything_is_graded() {
    local row expected
    two_students
    while IFS='|' read -r row expected; do
        printf 'Appeals\nid,lesson,points,due\nbo,count-evens,1,\n\n%s\n' "$row" >adjust.csv
        refused "adjust.csv:5: $expected" --adjust adjust.csv
    done <<'END'
adda,count-evens,1,|No student in the download has the id "adda". Did you mean ada?
,count-evens,1,|No student in the download has the id ""
ada,count-even,1,|The course has no lesson "count-even". Did you mean count-evens?
ada,count-evens,-1,|points takes a number
ada,count-evens,nan,|points takes a number
ada,count-evens,,3/4/2031|"3/4/2031" is not a time
ada,count-evens,,2031-02-30|"2031-02-30" is not a time
ada,count-evens,1,,5|This row has more cells
BO,count-evens,2,|An earlier row already sets points
ada,"count-evens,2,|A quote opens here
END
    printf 'id,lesson,pionts,comment\n' >adjust.csv
    refused 'adjust.csv:1: The column "pionts" would not be read' --adjust adjust.csv
    refused "absent.csv cannot be read" --adjust absent.csv
    refused '"tomorrow" is not a time' --due tomorrow
    refused "is no lesson of the course" --due lab=2031-03-04
    refused "from 0 to 100" --late-penalty 10/week
    refused "from 0 to 100" --late-penalty 101
}

test_slurm_uses_the_rules_of_the_run_that_submits() {
    attempt ada 2031-03-06-10-00-00
    attempt bo 2031-03-04-10-00-00 "$HALF"
    # A stand-in that runs both tasks of the array on this machine.
    put bin/sbatch <<'END'
#!/usr/bin/env bash
while [[ $1 == --* ]]; do shift; done
echo 1
for task in 1 2; do
    SLURM_ARRAY_TASK_ID=$task bash "$@" >&2
done
END
    chmod +x bin/sbatch
    PATH=$PWD/bin:$PATH grade in --slurm --tasks 2 --due 2031-03-04 --late-penalty 50
    expect_points ada=1.5 bo=1
}

test_shards_share_the_rules() {
    attempt ada 2031-03-06-10-00-00
    attempt bo 2031-03-06-10-00-00 "$HALF"
    grade in --shard 1/2 --judge-only --due 2031-03-04 --late-penalty 50
    grade in --shard 2/2
    expect_points ada=1.5 bo=0.5
    expect_equal "$(zip_names out/feedback.zip)" "ada.txt|bo.txt"
}

test_one_student_is_regraded_alone() {
    use_example
    put in/ada_101_9001_count-evens.cu "$HALF"
    put in/bo_LATE_102_9002_count-evens.cu "$HALF"
    put in/cy_103_9003_report.pdf "$HALF"
    put in/notes.txt "$HALF"
    printf 'Student,ID,Section,Lab (1)\nPoints Possible,,,3\nAda,101,,\nBo,102,,\nCy,103,,\n' >sheet.csv
    printf 'id,lesson,change\n101,count-evens,0.5\n' >adjust.csv
    grade in --late-penalty 10 --adjust adjust.csv
    cp -r out before
    grade in --student 102
    diff -r -x .cutor-1 -x summary.txt -x index.html before out

    # The others keep their results, although the cases and their files have changed.
    sed -i '0,/"name": "/s//&the /' course/lessons/count-evens.json
    put mail/bo_102/count-evens.cu "$RIGHT"
    printf 'id,lesson,comment\n102,count-evens,Sent by mail\n' >adjust.csv
    grade mail --student bo_102 --gradebook sheet.csv --adjust adjust.csv
    expect_stdout "Judged in this run: 1."
    expect_points ada_101=1.5 bo_102=2.7 cy_103=null
    expect_in out/gradebook.csv "Ada,101,,1.5 Bo,102,,2.7"
    cmp {before,out}/feedback/ada_101.txt
    expect_equal "$(zip_names out/feedback.zip)" "$(zip_names before/feedback.zip)"

    put later/di_LATE_104_9004_count-evens.cu "$RIGHT"
    grade later --student 104
    expect_points ada_101=1.5 bo_102=2.7 cy_103=null di_104=2.7
    run "$CUTOR" grade in --out out --student nobody
    expect_status 2
    expect_stderr 'has the id "nobody"'
}

test_an_accent_may_be_a_character_of_its_own() {
    put $'in/jos\xc3\xa9/count-evens.cu' "$RIGHT"
    put in/jose/count-evens.cu "$RIGHT"
    printf 'id,lesson,points\njose\xcc\x81,count-evens,1\n' >adjust.csv
    grade in --adjust adjust.csv
    expect_grades '[.students[] | select(.adjustment != 0) | .id == "jos\u00e9"]' '[true]'
}

run_tests "$@"
