add_dependencies(test_docs aieutil)
