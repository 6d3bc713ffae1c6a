import random

from photoevents.filing.plan import Phase, plan_renames


def plan(wishes, existing):
    folded = {path.lower() for path in existing}
    return plan_renames(wishes, is_occupied=lambda path: path.lower() in folded, fold=str.lower)


def test_two_folders_swap_names_by_way_of_parking():
    steps = plan({"a": "b", "b": "a"}, "ab")
    assert [step.phase for step in steps] == [Phase.PARK, Phase.PARK, Phase.FOLDER, Phase.FOLDER]


def test_a_rename_onto_a_folder_that_stays_is_left_out_with_those_that_wait_for_it():
    assert [step[1:3] for step in plan({"a": "b", "b": "c", "d": "e"}, "abcd")] == [("d", "e")]


def test_no_step_meets_a_taken_name_and_each_phase_can_run_again():
    chance = random.Random(2)
    for _ in range(300):
        existing = chance.sample("abcdef", 4)
        targets = [chance.choice([name, name.upper()]) for name in chance.sample("abcdef", 3)]
        wishes = {source: target for source, target in zip(existing, targets, strict=False) if source != target}
        folders = {name: name for name in existing}  # what lies under each name, as a case-blind disk sees it
        steps = plan(wishes, existing)
        for phase in (Phase.PARK, Phase.FOLDER):
            moves = [(step.source.lower(), step.target.lower()) for step in steps if step.phase == phase]
            for source, target in moves:
                assert target not in folders
                folders[target] = folders.pop(source)
            assert not any(source in folders for source, _ in moves)
        assert all(name in (origin, wishes.get(origin, "").lower()) for name, origin in folders.items())
